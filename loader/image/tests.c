/* Reads an image's lists of tests and benchmarks, and puts them in order. */
#include "tests.h"

#include <stdlib.h>
#include <string.h>

#include "cases.h"

/* Returns the string at `*at` and steps past it, or returns NULL if no zero comes before `end`. */
static const char *take(const char **at, const char *end) {
  const char *string = *at, *zero = memchr(string, 0, (size_t)(end - string));
  if (zero) *at = zero + 1;
  return zero ? string : NULL;
}

/* Adds the tests of one kernel's list. Returns false if the list is damaged. */
static bool read_list(test_list *found, const struct symbol *list, const char *kernel_id,
                      size_t options_size) {
  struct test test = {.kernel_id = kernel_id};
  if (!list->bytes || list->size < options_size) return false;
  memcpy(&test.options, list->bytes, options_size);
  for (const char *at = list->bytes + options_size, *end = list->bytes + list->size;
       at < end && *at; test.index++) {
    const char *name = take(&at, end), *line = take(&at, end), *file = take(&at, end);
    const char *dot = name ? strchr(name, '.') : NULL;
    if (!dot || !line || !file) return false;
    test.name = test.options.swept ? WORD("%s/%ld", name, test.options.param) : name;
    test.suite_length = (int)(dot - name);
    test.line = (unsigned)strtoul(line, NULL, 10);
    test.file = file;
    PUSH(*found, test);
  }
  return true;
}

static int by_place(const void *left, const void *right) {
  const struct test *a = left, *b = right;
  if (a->suite_rank != b->suite_rank) return a->suite_rank < b->suite_rank ? -1 : 1;
  int order = strcmp(a->file, b->file);
  /* The values of one BENCH_SWEEP share a line. Each one's kernel_id extends the one before, so
   * this keeps them as written. */
  if (!order && a->options.swept && b->options.swept && a->line == b->line)
    return strcmp(a->kernel_id, b->kernel_id);
  return order                ? order
         : a->line != b->line ? (a->line < b->line ? -1 : 1)
                              : strverscmp(a->name, b->name);
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const struct test *)a)->name, ((const struct test *)b)->name);
}

bool order_tests(test_list *list, gputime_error *error) {
  struct test *tests = list->at;
  size_t count = list->count;
  if (!count) return true;

  /* Rank each test by its place in the sources, then give a suite the rank of its first test. */
  qsort(tests, count, sizeof *tests, by_place);
  for (size_t i = 0; i < count; i++) tests[i].suite_rank = i;
  qsort(tests, count, sizeof *tests, by_name);
  for (size_t first = 0, end; first < count; first = end) {
    size_t rank = tests[first].suite_rank;
    for (end = first + 1; end < count && !strncmp(tests[end].name, tests[first].name,
                                                  (size_t)tests[first].suite_length + 1);
         end++) {
      if (!by_name(&tests[end - 1], &tests[end]))
        return fail(error, GPUTIME_INVALID, TWIN_TESTS, tests[end].name);
      if (tests[end].suite_rank < rank) rank = tests[end].suite_rank;
    }
    for (size_t i = first; i < end; i++) tests[i].suite_rank = rank;
  }
  qsort(tests, count, sizeof *tests, by_place);
  return true;
}

const char *name_in_symbol(const char *id) {
  char *name = text("%s", id + (*id == GPUTIME_BENCH_MARK)), *dollar = strchr(name, '$');
  if (dollar) *dollar = '.';
  return keep(name);
}

bool read_tests(struct image *image, gputime_error *error) {
  EACH (symbol, image->symbols) {
    const char *lost = symbol->is_local ? NULL : after(symbol->name, GPUTIME_UNGATHERED_PREFIX);
    if (lost)
      return fail(error, GPUTIME_INVALID,
                  "its test %s was linked in a way that `gputime cc` cannot follow, and would "
                  "not run; name that object or archive itself",
                  name_in_symbol(lost));
    const char *kernel_id = after(symbol->name, GPUTIME_LIST_PREFIX);
    if (kernel_id &&
        !read_list(*kernel_id == GPUTIME_BENCH_MARK ? &image->benchmarks : &image->tests, symbol,
                   kernel_id, image->descriptor.test_options_size))
      return fail(error, GPUTIME_INVALID, "its list of tests is damaged; build or copy it again");
  }
  return expand_cases(image, error) && order_tests(&image->tests, error) &&
         order_tests(&image->benchmarks, error);
}
