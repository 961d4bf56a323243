#include "gather.h"

#include <stdlib.h>
#include <string.h>

#include "image/descriptor.h"
#include "image/tests.h"
#include "tools.h"
#include "util/files.h"
#include "util/process.h"

#define TESTS_PER_KERNEL 64

/* Sorted, and each once: an archive may be named twice. */
struct found {
  strings places; /* "Suite$Name$line$file" of each test that is to be gathered. */
  strings lists;  /* The symbols of those that have a kernel of their own. */
};

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void drop_repeats(strings *list) {
  if (!list->count) return;
  qsort((void *)list->at, list->count, sizeof *list->at, by_text);
  size_t kept = 1;
  EACH (word, *list)
    if (strcmp(*word, list->at[kept - 1]) != 0) list->at[kept++] = *word;
  list->count = kept;
}

static bool read_symbols(struct found *found, const char *file) {
  const char *listing = scratch_path(".txt");
  strings command = {0};
  ADD(command, llvm_tool("llvm-nm"), "--extern-only", "--just-symbol-name", "--quiet", file);
  if (!run_program(command, listing, "install LLVM's tools")) return false;

  char *rest = (char *)keep(read_file(listing, &(size_t){0}));
  for (const char *symbol; (symbol = strsep(&rest, "\n"));) {
    if (is_of_other_version(symbol))
      die("%s: it was built by another version of gputime; " RECOMPILE, file);
    if (after(symbol, GPUTIME_PLACE_PREFIX))
      PUSH(found->places, after(symbol, GPUTIME_PLACE_PREFIX));
    if (after(symbol, GPUTIME_LIST_PREFIX)) PUSH(found->lists, symbol);
  }
  return true;
}

/* In the order that they run, so that each kernel is launched once. */
static test_list tests_at(const strings *places) {
  test_list tests = {0};
  EACH (place, *places) {
    char *file = (char *)*place;
    const char *suite = strsep(&file, "$"), *name = strsep(&file, "$"), *line = strsep(&file, "$");
    if (file)
      PUSH(tests, (struct test){WORD("%s.%s", suite, name), (int)strlen(suite), file,
                                (unsigned)strtoul(line, NULL, 10)});
  }
  gputime_error error;
  if (!order_tests(&tests, &error)) die("%s", error.message);
  return tests;
}

/* Its suite and its name, as macro arguments. */
#define NAMES "%.*s, %s"
#define NAMES_OF(test) (test)->suite_length, (test)->name, (test)->name + (test)->suite_length + 1

static void write_kernel(FILE *out, size_t number, const struct test *tests, size_t count) {
  for (size_t i = 0; i < count; i++)
    fprintf(out, "GPUTIME_GATHER(" NAMES ");\n", NAMES_OF(&tests[i]));
  fprintf(out, "GPUTIME_TEST_KERNEL(%zu,", number);
  for (size_t i = 0; i < count; i++) {
    char *file = escaped_copy(tests[i].file, strlen(tests[i].file), ESCAPE_C);
    fprintf(out, "\n  \"%s\\0\" \"%u\\0\" \"%s\\0\"", tests[i].name, tests[i].line, file);
    free(file);
  }
  fputs(") {\n  switch (gputime_index) {\n", out);
  for (size_t i = 0; i < count; i++)
    fprintf(out, "  GPUTIME_RUN_GATHERED(%zu, " NAMES ");\n", i, NAMES_OF(&tests[i]));
  fputs("  }\n}\n", out);
}

static void write_source(const char *path, const struct found *found) {
  FILE *out = create_file(path);
  fputs("#include <gputime/test.h>\n", out);
  test_list tests = tests_at(&found->places);
  for (size_t first = 0; first < tests.count; first += TESTS_PER_KERNEL)
    write_kernel(out, first / TESTS_PER_KERNEL, tests.at + first,
                 tests.count - first < TESTS_PER_KERNEL ? tests.count - first : TESTS_PER_KERNEL);
  EACH (list, found->lists) fprintf(out, "GPUTIME_DRAW_IN(%s);\n", *list);
  close_file(out, path);
  free(tests.at);
}

bool gather_tests(const strings *files, const char **path) {
  struct found found = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < files->count; i++) ok = read_symbols(&found, files->at[i]);
  drop_repeats(&found.places);
  drop_repeats(&found.lists);
  *path = ok && (found.places.count || found.lists.count) ? scratch_path(".c") : NULL;
  if (*path) write_source(*path, &found);
  free((void *)found.places.at);
  free((void *)found.lists.at);
  return ok;
}
