/* The bound holds on a host whose clock moves in steps, as an Arm host's does. */
#include <dlfcn.h>

#include <gputime/host.h>

#include "check.h"
#include "lib/now.h"

static uint64_t step_ns = 1;

static uint64_t true_ns(clockid_t id) {
  static int (*real)(clockid_t, struct timespec *);
  struct timespec now;
  if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
  real(id, &now);
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved.
int clock_gettime(clockid_t id, struct timespec *now) {
  uint64_t ns = true_ns(id);
  *now = timespec_of(ns - ns % step_ns);
  return 0;
}

static bool sample(void *context, gputime_reading *reading) {
  (void)context;
  reading->ticks = true_ns(CLOCK_MONOTONIC) + 12345;
  return true;
}

static void stamps_lie_between_the_hosts_readings(void **state) {
  (void)state;
  for (step_ns = 32; step_ns <= 32768; step_ns *= 4) {
    gputime_clock *clock = gputime_open_sampler(sample, NULL, SECOND, NULL, NULL);
    assert_non_null(clock);
    for (int i = 0; i < 2000; i++) {
      gputime_reading reading;
      gputime_info info;
      if (i % 100 == 0) assert_true(gputime_sync(clock, NULL));
      uint64_t before_ns = now_ns();
      sample(NULL, &reading);
      uint64_t after_ns = now_ns();
      gputime_get_info(clock, &info);
      assert_in_range(gputime_ticks_to_host_ns(clock, reading.ticks), before_ns - info.error_ns,
                      after_ns + info.error_ns);
    }
    gputime_close(clock);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(stamps_lie_between_the_hosts_readings)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
