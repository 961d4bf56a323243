/* The CPU target's counters. */
#ifndef GPUTIME_SIM_H
#define GPUTIME_SIM_H

#include <stdint.h>

/* Set before the device is opened. By default both counters are CLOCK_MONOTONIC_RAW. */
extern struct sim {
  uint64_t hz, reported_hz;
  uint64_t start_ticks, start_ns; /* The counter's value at that CLOCK_MONOTONIC_RAW. */
  uint64_t step_ticks;
  int64_t drift_ppb;
  uint64_t cycle_hz, cycle_bits;
} sim;

uint64_t sim_ticks(void);
uint64_t sim_cycles(void);

#endif
