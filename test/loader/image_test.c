/* The image parser, on real images that have been damaged. Its worth is in the sanitized build. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#include "image/image.h"
#include "util/files.h"

/* Parses a copy that has no spare byte after it, and touches all that the result points to. */
static bool survives(const char *bytes, size_t size) {
  struct image image;
  gputime_error error = {0};
  bool ok = image_parse(&image, "image",
                        (struct code){memcpy(need(malloc(size ?: 1)), bytes, size), size}, &error);
  assert_true(ok || strchr(error.message, ';'));
  EACH (symbol, image.symbols) {
    assert_in_range(strlen(symbol->name), 0, size);
    if (symbol->bytes)
      assert_in_range(symbol->bytes + symbol->size - (const char *)image.code.bytes, 0, size);
  }
  EACH (test, image.tests)
    assert_in_range(strlen(test->name) + strlen(test->file), test->suite_length, 2 * size);
  image_free(&image);
  return ok;
}

static void mutate(char *bytes, size_t size) {
  /* The headers and tables are at the two ends. */
  size_t distance = random_size(1, (double)size - 8) - 1;
  size_t at = random_bits() % 3 == 0 ? random_bits() % (size - 8)
              : random_bits() % 2    ? distance
                                     : size - 9 - distance;
  uint64_t values[] = {0, UINT64_MAX, random_bits(), random_size(1, 2 * (double)size)};
  memcpy(bytes + at, &values[random_bits() % COUNT_OF(values)], 1U << random_bits() % 4);
}

CASE(damaged_images_are_read_or_refused) {
  glob_t found;
  char *pattern = text("%s/images/*/verdicts", getenv("GPUTIME_PREFIX"));
  assert_int_equal(glob(pattern, 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    size_t size;
    char *original = read_file(found.gl_pathv[i], &size), *copy = need(malloc(size));
    assert_true(survives(original, size));
    for (int cut = 0; cut < 300; cut++)
      assert_false(survives(original, size - random_size(1, (double)size)));
    int refused = 0;
    for (int run = 0; run < 10000; run++) {
      memcpy(copy, original, size);
      for (uint64_t n = random_size(1, 20); n; n--) mutate(copy, size);
      refused += !survives(copy, size);
    }
    assert_in_range(refused, 100, 9900);
    free(original);
    free(copy);
  }
  globfree(&found);
  free(pattern);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_images_are_read_or_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
