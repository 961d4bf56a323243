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

/* `rocr`, `hip` and `cuda` are the values of each one's VISIBLE_DEVICES. */
static void check_name(struct device_choice choice, const char *rocr, const char *hip,
                       const char *cuda, const char *expected) {
  if (!choice.backend->visible_variable) skip(); /* This build lacks that back end. */
  setenv("ROCR_VISIBLE_DEVICES", rocr, true);
  setenv("HIP_VISIBLE_DEVICES", hip, true);
  setenv("CUDA_VISIBLE_DEVICES", cuda, true);
  char *name = machine_wide_name(&choice);
  assert_string_equal(name, expected);
  free(name);
}

CASE(an_nvidia_gpu_has_one_name_under_any_variables) {
  const struct device_choice second = {&cuda_backend, 1};
  check_name(second, "", "", "", "cuda:1");
  check_name(second, "5,6", "7,8", "3,GPU-ab", "cuda:GPU-ab");
}

CASE(an_amd_gpu_has_one_name_under_any_variables) {
  const struct device_choice first = {&hsa_backend, 0}, second = {&hsa_backend, 1};
  check_name(second, "5,6", "", "", "hsa:6");
  check_name(first, "", "3", "4", "hsa:3");
  check_name(first, "", "", "4", "hsa:4");
  check_name(second, "5,6,7", "2,2,0", "", "hsa:5");
  check_name(first, "5,6", "GPU-ab", "", "hsa:GPU-ab");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_filters_agree_with_fnmatch),
      cmocka_unit_test(an_nvidia_gpu_has_one_name_under_any_variables),
      cmocka_unit_test(an_amd_gpu_has_one_name_under_any_variables),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
