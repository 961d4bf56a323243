/* Expands each TYPED_TEST and TEST_P into one test for each type or value. */
#include "cases.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CASES 100000

static bool read_count(const struct symbol *symbol, uint32_t *count, gputime_error *error) {
  if (!symbol || !symbol->bytes || symbol->size != sizeof *count)
    return fail(error, GPUTIME_INVALID, "its list of tests is damaged; build or copy it again");
  memcpy(count, symbol->bytes, sizeof *count);
  return (*count && *count <= MOST_CASES) ||
         fail(error, GPUTIME_INVALID, "%s has %u cases; give from 1 to %d",
              after(symbol->name, GPUTIME_CASES_PREFIX), *count, MOST_CASES);
}

/* Adds as many copies of `test` as the variable `counter` says. Each is named `pattern`, with its
 * number in place of the #. */
static bool add_cases(test_list *all, struct test test, const char *pattern,
                      const struct symbol *counter, gputime_error *error) {
  uint32_t count = 0;
  if (!read_count(counter, &count, error)) return false;
  const char *mark = strchr(pattern, '#');
  test.is_case = true;
  for (test.index = 0; test.index < count; test.index++) {
    test.name = WORD("%.*s%u%s", (int)(mark - pattern), pattern, test.index, mark + 1);
    test.suite_length = (int)strcspn(test.name, ".");
    PUSH(*all, test);
  }
  return true;
}

/* Each INSTANTIATE_TEST_SUITE_P(Prefix, Suite, ...) leaves a "chooser" kernel, whose name ends in
 * Suite$Prefix. If the symbol is one of those and `test` is a TEST_P of that suite, returns the
 * prefix. Otherwise NULL. */
static const char *prefix_for(const struct symbol *symbol, const struct test *test) {
  const char *id = after(symbol->name, GPUTIME_CHOOSER_PREFIX);
  size_t length = (size_t)test->suite_length;
  /* The last check leaves out symbols that a compiler has named after the kernel. */
  return id && ends_with(test->name, "/#") && !strncmp(id, test->name, length) &&
                 id[length] == '$' && !strpbrk(id + length + 1, ".$")
             ? id + length + 1
             : NULL;
}

/* Adds a TEST_P's cases, for each instantiation of its suite. */
static bool add_instances(test_list *all, const struct image *image, struct test test,
                          gputime_error *error) {
  size_t before = all->count;
  EACH (symbol, image->symbols) {
    const char *prefix = prefix_for(symbol, &test),
               *id = after(symbol->name, GPUTIME_CHOOSER_PREFIX);
    if (!prefix) continue;
    test.chooser = symbol->name;
    if (!add_cases(all, test, WORD("%s%s%s", prefix, *prefix ? "/" : "", test.name),
                   image_symbol(image, WORD(GPUTIME_CASES_PREFIX "%s", id)), error))
      return false;
  }
  return all->count > before ||
         fail(error, GPUTIME_INVALID,
              "the TEST_P suite %.*s has no INSTANTIATE_TEST_SUITE_P, so none of it would run",
              test.suite_length, test.name);
}

/* Fails if some instantiation has no TEST_P to go with it. */
static bool check_choosers(const struct image *image, gputime_error *error) {
  EACH (symbol, image->symbols) {
    const char *id = after(symbol->name, GPUTIME_CHOOSER_PREFIX);
    if (!id || !image_symbol(image, WORD(GPUTIME_CASES_PREFIX "%s", id))) continue;
    bool is_used = false;
    EACH (test, image->tests) is_used |= prefix_for(symbol, test) != NULL;
    if (!is_used)
      return fail(error, GPUTIME_INVALID, "the suite %.*s is instantiated, but has no TEST_P",
                  (int)strcspn(id, "$"), id);
  }
  return true;
}

bool expand_cases(struct image *image, gputime_error *error) {
  test_list all = {0};
  bool ok = check_choosers(image, error);
  EACH (test, image->tests)
    if (!strchr(test->name, '#'))
      PUSH(all, *test);
    else if (ends_with(test->name, "/#"))
      ok = ok && add_instances(&all, image, *test, error);
    else
      ok = ok &&
           add_cases(&all, *test, test->name,
                     image_symbol(image, WORD(GPUTIME_CASES_PREFIX "%s", test->kernel_id)), error);
  free(image->tests.at);
  image->tests = all;
  return ok;
}
