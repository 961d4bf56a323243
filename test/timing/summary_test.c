#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "report/doubts.h"
#include "report/summary.h"

CASE(forty_samples_in_any_order) {
  double values[MOST_SAMPLES];
  for (int i = 0; i < MOST_SAMPLES; i++) values[i] = i * 7 % MOST_SAMPLES + 1;
  struct summary summary = summarize(values, MOST_SAMPLES);
  const double expected[STATISTICS] = {20.5, 1, 38, 20.5, 11.690452, 0.570266};
  for (int i = 0; i < STATISTICS; i++)
    CHECK(fabs(summary.of[i] - expected[i]) < 1e-6, "statistic %d is %f", i, summary.of[i]);
}

CASE(unknown_samples_count_only_as_a_majority) {
  struct summary summary = summarize((double[]){NAN, 9, 1, NAN, 4}, 5);
  assert_true(summary.of[MEDIAN] == 4 && summary.of[P95] == 9);
  assert_true(isnan(summarize((double[]){NAN, 9, 1, NAN}, 4).of[MEDIAN]));
}

CASE(zeros_have_no_spread) { assert_true(summarize((double[]){0, 0}, 2).of[SPREAD] == 0); }

static bool says(doubt *ask, const struct measurement *measured, const char *words) {
  char *said = ask(measured);
  bool has_them = said && strstr(said, words);
  free(said);
  return has_them;
}

CASE(a_clock_that_moves_or_lags_is_noted) {
  struct measurement measured = {.samples = MOST_SAMPLES, .top_hz = 1980000000};
  for (int i = 0; i < MOST_SAMPLES; i++) measured.hz[i] = 1970e6 + i * 5e5;
  measured.hz[0] = 900e6; /* One reading that was interrupted. */
  assert_false(says(clock_moved, &measured, "") || says(clock_held_back, &measured, ""));
  for (int i = 0; i < 5; i++) measured.hz[i] = 1755e6;
  assert_true(says(clock_moved, &measured, "between 1755 and 1990 MHz"));
  for (int i = 0; i < MOST_SAMPLES; i++) measured.hz[i] = 1410e6;
  assert_true(says(clock_held_back, &measured, "1410 MHz, not 1980") &&
              !says(clock_moved, &measured, ""));
  for (int i = 0; i < MOST_SAMPLES; i++) measured.hz[i] = NAN;
  assert_false(says(clock_moved, &measured, "") || says(clock_held_back, &measured, ""));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(forty_samples_in_any_order),
                                     cmocka_unit_test(unknown_samples_count_only_as_a_majority),
                                     cmocka_unit_test(zeros_have_no_spread),
                                     cmocka_unit_test(a_clock_that_moves_or_lags_is_noted)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
