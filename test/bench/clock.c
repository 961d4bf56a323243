/* What each clock call costs, by the loop method: 1,000 calls in a loop that is not unrolled, with
 * every result XORed into a live value. One thread gives cycles, and a full GPU calls a second. */
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

#include <gputime/test.h>

#define CALLS 1000

static volatile uint64_t sink;

GPUTIME_INLINE uint64_t posix_clock(clockid_t id) {
  struct timespec now = {};
  clock_gettime(id, &now);
  return (uint64_t)(now.tv_sec ^ now.tv_nsec);
}

GPUTIME_INLINE uint64_t c_clock(void) {
  struct timespec now = {};
  timespec_get(&now, TIME_UTC);
  return (uint64_t)(now.tv_sec ^ now.tv_nsec);
}

GPUTIME_INLINE uint64_t time_of_day(void) {
  struct timeval now = {};
  gettimeofday(&now, NULL);
  return (uint64_t)(now.tv_sec ^ now.tv_usec);
}

GPUTIME_INLINE uint64_t resolution(clockid_t id) {
  struct timespec step = {};
  clock_getres(id, &step);
  return (uint64_t)(step.tv_sec ^ step.tv_nsec);
}

GPUTIME_INLINE uint64_t stopwatch(void) {
  gputime_elapsed elapsed = gputime_stopwatch_read(gputime_stopwatch_start());
  return elapsed.ns ^ elapsed.cycles;
}

GPUTIME_INLINE uint64_t new_deadline(uint64_t ns) {
  gputime_deadline deadline;
  gputime_deadline_after(&deadline, ns);
  return deadline.ticks;
}

#define LOOP(call)                                                                    \
  gputime_deadline far = {gputime_fixed_frequency_clock() + sink + (1ULL << 50)};     \
  uint64_t live = far.ticks, start = gputime_processor_clock();                       \
  _Pragma("nounroll") for (int i = 0; i < CALLS; i += step) live ^= (uint64_t)(call); \
  uint64_t cycles = gputime_processor_clock() - start;                                \
  if (live == 1) sink = cycles

#define MEASURE(name, call) MEASURE_AFTER(name, const int step = 1, call)
#define MEASURE_AFTER(name, setup, call)                       \
  TEST(Cycles, name, .threads = 1) {                           \
    setup;                                                     \
    LOOP(call);                                                \
    printf("cycles " #name " %.1f\n", (double)cycles / CALLS); \
  }                                                            \
  TEST(Grid, name, .blocks = 2112, .threads = 256) {           \
    setup;                                                     \
    LOOP(call);                                                \
  }

MEASURE(raw_read, gputime_fixed_frequency_clock())
MEASURE(clock, clock())
MEASURE(clock_gettime_monotonic, posix_clock(CLOCK_MONOTONIC))

#ifndef PEER /* LLVM's libc for GPUs has none of these. */
MEASURE(gputime_processor_clock, gputime_processor_clock())
MEASURE(gputime_now_ns, gputime_now_ns())
/* ptxas would unroll this loop despite the pragma, if it knew the step. */
MEASURE_AFTER(held_page_now_ns, gputime_page held = gputime_held_page();
              int step = 1 + (int)sink, gputime_page_now_ns(&held))
MEASURE(clock_gettime_realtime, posix_clock(CLOCK_REALTIME))
MEASURE(clock_gettime_raw, posix_clock(CLOCK_MONOTONIC_RAW))
MEASURE(clock_gettime_any, posix_clock((clockid_t)(live & 1)))
MEASURE(clock_getres, resolution((clockid_t)(live & 1)))
MEASURE(timespec_get, c_clock())
MEASURE(gettimeofday, time_of_day())
MEASURE(time, time(NULL))
MEASURE(gputime_error_ns, gputime_error_ns())
MEASURE(gputime_deadline_passed, gputime_deadline_passed(far))
MEASURE(gputime_deadline_left_ns, gputime_deadline_left_ns(far))
MEASURE(gputime_deadline_after, new_deadline(live >> 20))
MEASURE(gputime_duration_ns, gputime_duration_ns(live >> 20))
MEASURE(stopwatch, stopwatch())
#endif
