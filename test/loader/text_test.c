/* Durations and filters, as people write them. */
#include <gputime/detail/base.h>

#include "check.h"

#include "supervisor/filter.h"
#include "util/duration.h"

CASE(durations_take_the_largest_unit_that_fits) {
  static const struct {
    uint64_t ns;
    const char *text;
  } ROWS[] = {{0, "0 ns"},
              {96, "96 ns"},
              {999, "999 ns"},
              {1000, "1 us"},
              {204400, "204 us"},
              {999499, "999 us"},
              {999500, "1 ms"},
              {20100000, "20.1 ms"},
              {200000000000, "200 s"},
              {1000000000000, "1000 s"},
              {INT64_MAX, "9223372037 s"},
              {GPUTIME_UNKNOWN, "unknown"}};
  for (size_t i = 0; i < COUNT_OF(ROWS); i++)
    assert_string_equal(format_duration(ROWS[i].ns).text, ROWS[i].text);
}

CASE(durations_need_a_unit) {
  static const char *const GOOD[] = {"90s", "1.5min", " 90000 MS", "9e7\u00b5s", "0.025h"};
  static const char *const BAD[] = {"",     "90",   "s",     "-1s", "1 fortnight",
                                    "nans", "infs", "1e30s", "1,5s"};
  uint64_t ns;
  for (size_t i = 0; i < COUNT_OF(GOOD); i++)
    CHECK(parse_duration(GOOD[i], &ns) && ns == 90000000000, "%s", GOOD[i]);
  for (size_t i = 0; i < COUNT_OF(BAD); i++) CHECK(!parse_duration(BAD[i], &ns), "%s", BAD[i]);
}

static bool selects(const char *text) {
  struct filter filter = filter_parse(text);
  bool matches = filter_matches(&filter, "Suite.Name");
  filter_free(&filter);
  return matches;
}

CASE(filters_follow_googletest) {
  static const char *const YES[] = {"*",    "Suite.Name", "S*e.N?me", "X.*:Suite.*",
                                    "-X.*", "*-X.*:Y.*",  "**a**e",   "*.*-"};
  static const char *const NO[] = {"",   "Suite",          "suite.name",  "Suite.Name?",
                                   "-*", "Suite.*-*.Name", "*-X:Suite.*", ":"};
  for (size_t i = 0; i < COUNT_OF(YES); i++) CHECK(selects(YES[i]), "%s", YES[i]);
  for (size_t i = 0; i < COUNT_OF(NO); i++) CHECK(!selects(NO[i]), "%s", NO[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(durations_take_the_largest_unit_that_fits),
      cmocka_unit_test(durations_need_a_unit),
      cmocka_unit_test(filters_follow_googletest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
