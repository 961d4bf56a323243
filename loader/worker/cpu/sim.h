/* The CPU target's counters, which --sim can make behave like those of any GPU. */
#ifndef GPUTIME_SIM_H
#define GPUTIME_SIM_H

#include <stdint.h>

/* Set before the device is opened. By default both counters are CLOCK_MONOTONIC_RAW. */
extern struct sim {
  uint64_t hz, reported_hz;       /* The steady counter's rate, and what the "driver" says, or 0. */
  uint64_t start_ticks, start_ns; /* The counter's value at that CLOCK_MONOTONIC_RAW. */
  uint64_t step_ticks;            /* It advances by this many at a time. */
  int64_t drift_ppb;              /* How much faster than `hz` it really runs. */
  uint64_t cycle_hz, cycle_bits;  /* The cycle counter's rate, and the width at which it wraps. */
} sim;

/* The steady counter and the cycle counter, now. */
uint64_t sim_ticks(void);
uint64_t sim_cycles(void);

#endif
