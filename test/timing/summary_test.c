#include "check.h"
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

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(forty_samples_in_any_order),
                                     cmocka_unit_test(unknown_samples_count_only_as_a_majority),
                                     cmocka_unit_test(zeros_have_no_spread)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
