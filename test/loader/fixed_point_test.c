/* The fixed-point conversions, held to 128-bit arithmetic. */
#include "check.h"

#include "lib/clock/fixed_point.h"
#include "lib/clock/model.h"
#include "lib/now.h"

#include <gputime/abi/page.h>

static uint64_t ns_after(uint64_t ticks, uint64_t hz) {
  gputime_line line = line_through(12345, 0, scale_of_ratio(SECOND, hz));
  return gputime_line_ns(&line, 12345 + ticks);
}

CASE(known_hard_cases) {
  gputime_scale at_27_mhz = scale_of_ratio(SECOND, 27000000);
  assert_int_equal(gputime_scale_apply(&at_27_mhz, 27000000000), 1000 * SECOND);
  assert_int_equal(ns_after(27000000000, 27000000), 1000 * SECOND);
  assert_int_equal(ns_after(20000000000, 100000000), 200 * SECOND);
  assert_int_equal(ns_after(30, 10000000000), 3);

  gputime_line line = line_through(0, 0, scale_of_ratio(SECOND, 100000000));
  assert_int_equal(gputime_line_time(&line, 20000000000).s, 200);
  assert_int_equal(gputime_line_time(&line, 20000000000).ns, 0);
}

CASE(exact_at_any_rate_from_any_start) {
  for (int i = 0; i < 1000000; i++) {
    uint64_t hz = i % 4 ? random_size(1e3, 1e10) : (uint64_t)random_between(0.98e9, 1.02e9);
    uint64_t start = i % 3 ? random_bits() : -random_size(1, 1e18), start_ns = random_size(1, 4e18);
    uint64_t ticks = random_size(1, fmin(4e18, 4e9 * (double)hz));
    gputime_line line = line_through(start, start_ns, scale_of_ratio(SECOND, hz));

    /* All in units of 1/hz ns. */
    __int128 exact = (__int128)ticks * SECOND, allowed = hz + exact / SECOND;
    __int128 got = (__int128)(gputime_line_ns(&line, start + ticks) - start_ns) * hz;
    CHECK(got - exact <= allowed && exact - got <= allowed, "%lu ticks from %lu at %lu Hz", ticks,
          start, hz);
    CHECK(gputime_line_ns(&line, start + ticks) <= gputime_line_ns(&line, start + ticks + 1),
          "%lu Hz", hz);
    CHECK(gputime_line_ns(&line, start) == start_ns, "%lu Hz", hz);
  }
}

CASE(holds_before_the_sync_too) {
  for (int i = 0; i < 100000; i++) {
    uint64_t hz = random_size(1e3, 1e10), start = random_bits() | 1ULL << 40,
             seconds = random_size(1, 100);
    gputime_line line = line_through(start, 1000 * SECOND, scale_of_ratio(SECOND, hz));
    uint64_t exact = (1000 - seconds) * SECOND;
    assert_in_range(gputime_line_ns(&line, start - seconds * hz), exact - 1 - seconds,
                    exact + 1 + seconds);
  }
}

CASE(narrow_arithmetic_gives_the_same_for_14_years) {
  for (int i = 0; i < 1000000; i++) {
    gputime_scale rate = scale_of(i % 8 ? random_between(0.801, 1.109) : 1);
    uint64_t start = random_size(1, 8e18),
             ticks = start + random_size(1, 14 * 365.25 * 86400e9) - 1;
    gputime_line line = line_through(start, random_size(1, 3.8e18) - 1, rate);
    assert_true(is_narrow(rate, start));
    /* Half of the tries land within a tick or so of a whole second. */
    if (i % 2)
      ticks += (uint64_t)((1e9 - gputime_line_time(&line, ticks).ns) / ratio_of(rate)) +
               random_bits() % 2;

    gputime_time wide = gputime_line_time(&line, ticks), narrow = gputime_narrow_time(&line, ticks);
    CHECK(gputime_narrow_ns(&line, ticks) == gputime_line_ns(&line, ticks), "try %d", i);
    CHECK(narrow.s == wide.s && narrow.ns == wide.ns, "try %d", i);
  }
}

CASE(durations_saturate) {
  for (int i = 0; i < 200000; i++) {
    uint64_t hz = random_size(1e3, 1e10), ticks = random_size(1, 1.8e19);
    gputime_scale scale = scale_of_ratio(SECOND, hz);
    __uint128_t exact = (__uint128_t)ticks * SECOND / hz;
    uint64_t expected = exact < INT64_MAX ? (uint64_t)exact : INT64_MAX;
    assert_in_range(gputime_scale_saturate(&scale, ticks), expected, expected + 1);
  }
}

CASE(an_hour_of_ticks_is_never_short_on_a_rounded_line) {
  for (int i = 0; i < 10000; i++) {
    struct model model = {.step_ticks = 1};
    model_assume(&model, (uint64_t)random_between(0.98e9, 1.02e9), 1);
    model_start(&model, (struct fix){0}, 0);
    gputime_page page = model_page(&model);
    uint64_t ticks = gputime_scale_apply(&page.ticks_per_ns, 3600 * SECOND + 1) + 1;
    CHECK(gputime_line_ns(&page.monotonic, ticks) >= 3600 * SECOND, "%lu Hz", page.frequency_hz);
  }
}

CASE(an_unsynced_page_says_so) {
  gputime_page page = GPUTIME_UNSYNCED_PAGE(1, 32);
  uint64_t ticks = random_bits() >> 1;
  assert_int_equal(gputime_narrow_ns(&page.monotonic, ticks), GPUTIME_UNKNOWN);
  assert_int_equal(gputime_line_ns(&page.realtime, ticks), GPUTIME_UNKNOWN);
  assert_int_equal(gputime_page_error_ns(&page, ticks), GPUTIME_UNKNOWN);
  assert_int_equal(gputime_page_duration_ns(&page, 1234), 1234);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(known_hard_cases),
      cmocka_unit_test(exact_at_any_rate_from_any_start),
      cmocka_unit_test(holds_before_the_sync_too),
      cmocka_unit_test(narrow_arithmetic_gives_the_same_for_14_years),
      cmocka_unit_test(durations_saturate),
      cmocka_unit_test(an_hour_of_ticks_is_never_short_on_a_rounded_line),
      cmocka_unit_test(an_unsynced_page_says_so),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
