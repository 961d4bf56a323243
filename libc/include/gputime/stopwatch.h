/* A stopwatch that takes its fineness from the cycle counter and its truth from the steady one. */
#ifndef GPUTIME_STOPWATCH_H
#define GPUTIME_STOPWATCH_H

#include <gputime/clock.h>
#include <gputime/detail/elapsed.h>

GPUTIME_INLINE gputime_stamp gputime_stopwatch_start(void) {
  gputime_stamp stamp;
  stamp.ticks = gputime_fixed_frequency_clock();
  stamp.cycles = gputime_processor_clock();
  return stamp;
}

/* Only reads the counters, so that the arithmetic can be left until later. */
GPUTIME_INLINE gputime_stamp gputime_stopwatch_stop(void) {
  gputime_stamp stamp;
  stamp.cycles = gputime_processor_clock();
  stamp.ticks = gputime_fixed_frequency_clock();
  return stamp;
}

/* The time between two stamps of one thread, less the stopwatch's own cost. */
GPUTIME_INLINE gputime_elapsed gputime_stopwatch_between(gputime_stamp start, gputime_stamp stop) {
  gputime_length steady = gputime_page_length(GPUTIME_PAGE, stop.ticks - start.ticks);
  return gputime_page_sharpen(GPUTIME_PAGE, steady.ns, steady.step_ns, stop.cycles - start.cycles,
                              gputime_processor_clock_bits());
}

/* The time since `start`. */
GPUTIME_INLINE gputime_elapsed gputime_stopwatch_read(gputime_stamp start) {
  return gputime_stopwatch_between(start, gputime_stopwatch_stop());
}

#endif
