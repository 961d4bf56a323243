/* Gathers tests into shared kernels. A driver takes 20 us to load each kernel, and longer as an
 * image grows; but ptxas slows down just as badly on one huge kernel. */
#include <stdlib.h>
#include <string.h>

#include <gputime/abi/test.h>

#include "compile.h"

#define TESTS_PER_KERNEL 64

struct body {
  const char *suite, *name, *file;
  unsigned long line, suite_line;
};
typedef LIST(struct body) bodies;

static int by_line(const void *left, const void *right) {
  const struct body *a = left, *b = right;
  if (a->suite_line != b->suite_line) return a->suite_line < b->suite_line ? -1 : 1;
  return a->line != b->line ? (a->line < b->line ? -1 : 1) : strcmp(a->name, b->name);
}

/* Adds one object's tests in the order that they run, so that each kernel is launched once. */
static bool find_bodies(bodies *all, const char *nm, const char *object) {
  const char *listing = scratch_path(".txt");
  strings command = {0};
  ADD(command, nm, "--undefined-only", "--just-symbol-name", "--quiet", object);
  if (!run_program(command, listing, "install LLVM's tools")) return false;

  size_t first = all->count;
  char *rest = (char *)keep(read_file(listing, &(size_t){0}));
  for (const char *symbol; (symbol = strsep(&rest, "\n"));) {
    char *fields = (char *)after(symbol, GPUTIME_PLACE_PREFIX);
    const char *suite = strsep(&fields, "$"), *name = strsep(&fields, "$"),
               *line = strsep(&fields, "$");
    if (fields) PUSH(*all, (struct body){suite, name, fields, strtoul(line, NULL, 10), 0});
  }

  /* llvm-nm sorts by name, so a suite's tests are neighbours. */
  for (size_t start = first, end; start < all->count; start = end) {
    unsigned long line = all->at[start].line;
    for (end = start; end < all->count && !strcmp(all->at[end].suite, all->at[start].suite); end++)
      if (all->at[end].line < line) line = all->at[end].line;
    for (size_t i = start; i < end; i++) all->at[i].suite_line = line;
  }
  if (all->count) qsort(all->at + first, all->count - first, sizeof *all->at, by_line);
  return true;
}

static void write_kernel(FILE *out, size_t number, const struct body *tests, size_t count) {
  for (size_t i = 0; i < count; i++)
    fprintf(out, "bool " GPUTIME_BODY_PREFIX "%s$%s(void);\n", tests[i].suite, tests[i].name);
  fprintf(out, "GPUTIME_TEST_KERNEL(%zu,", number);
  for (size_t i = 0; i < count; i++) {
    fprintf(out, "\n  \"%s.%s\\0\" \"%lu\\0", tests[i].suite, tests[i].name, tests[i].line);
    for (const char *c = tests[i].file; *c; c++) fprintf(out, "\\%03o", (unsigned char)*c);
    fputs("\\0\"", out);
  }
  fputs(") {\n  switch (index) {\n", out);
  for (size_t i = 0; i < count; i++)
    fprintf(out, "  case %zu: if (!" GPUTIME_BODY_PREFIX "%s$%s()) return;\n", i, tests[i].suite,
            tests[i].name);
  fputs("  }\n}\n", out);
}

bool gather_tests(const char *nm, const strings *objects, const char **path) {
  bodies all = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < objects->count; i++) ok = find_bodies(&all, nm, objects->at[i]);
  *path = ok && all.count ? scratch_path(".c") : NULL;
  if (*path) {
    FILE *out = create_file(*path);
    fputs("#include <gputime/test.h>\n", out);
    for (size_t first = 0; first < all.count; first += TESTS_PER_KERNEL)
      write_kernel(out, first / TESTS_PER_KERNEL, all.at + first,
                   all.count - first < TESTS_PER_KERNEL ? all.count - first : TESTS_PER_KERNEL);
    ok = !fclose(out);
  }
  free(all.at);
  return ok;
}
