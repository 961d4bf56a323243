/* Which tests a filter selects, and which GPU the environment selects for taking turns. */
#include <fnmatch.h>

#include "check.h"
#include "supervisor/filter.h"
#include "supervisor/turn.h"

static void random_text(char *text, size_t longest, const char *letters) {
  size_t length = random_bits() % longest + 1;
  for (size_t i = 0; i < length; i++) text[i] = letters[random_bits() % strlen(letters)];
  text[length] = 0;
}

static bool libc_matches(char *patterns, const char *name) {
  for (const char *pattern; (pattern = strsep(&patterns, ":"));)
    if (!fnmatch(pattern, name, 0)) return true;
  return false;
}

CASE(random_filters_agree_with_fnmatch) {
  for (int trial = 0; trial < 20000; trial++) {
    char patterns[13], name[5];
    random_text(patterns, sizeof patterns - 1, "aaabbb*?:::-");
    random_text(name, sizeof name - 1, "ab");
    struct filter filter = filter_parse(patterns);
    char *copy = text("%s", patterns), *unwanted = copy, *wanted = strsep(&unwanted, "-");
    bool expected =
        (*patterns == '-' || libc_matches(wanted, name)) && !libc_matches(unwanted, name);
    CHECK(filter_matches(&filter, name) == expected, "%s against %s", patterns, name);
    free(copy);
    filter_free(&filter);
  }
}

CASE(a_gpu_has_one_name_under_any_variables) {
  static const char *const VARIABLES[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                          "CUDA_VISIBLE_DEVICES"};
  static const struct {
    struct device_choice choice;
    const char *values[3], *name;
  } CASES[] = {
      {{&cuda_backend, 1}, {"", "", ""}, "cuda:1"},
      {{&cuda_backend, 1}, {"5,6", "7,8", "3,GPU-ab"}, "cuda:GPU-ab"},
      {{&hsa_backend, 1}, {"5,6", "", ""}, "hsa:6"},
      {{&hsa_backend, 0}, {"", "3", "4"}, "hsa:3"},
      {{&hsa_backend, 0}, {"", "", "4"}, "hsa:4"},
      {{&hsa_backend, 1}, {"5,6,7", "2,2,0", ""}, "hsa:5"},
      {{&hsa_backend, 0}, {"5,6", "GPU-ab", ""}, "hsa:GPU-ab"},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    if (!CASES[i].choice.backend->visible_variable) skip(); /* This build lacks that back end. */
    for (size_t k = 0; k < COUNT_OF(VARIABLES); k++) setenv(VARIABLES[k], CASES[i].values[k], true);
    char *name = machine_wide_name(&CASES[i].choice);
    assert_string_equal(name, CASES[i].name);
    free(name);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(random_filters_agree_with_fnmatch),
                                     cmocka_unit_test(a_gpu_has_one_name_under_any_variables)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
