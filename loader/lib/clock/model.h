/* What successive fixes teach about a counter's rate, and the page that follows from it. */
#ifndef GPUTIME_MODEL_H
#define GPUTIME_MODEL_H

#include "fix.h"

/* The error bound assumes that, against CLOCK_MONOTONIC, a counter runs within DRIFT of its nominal
 * rate (crystals keep within 100 ppm, and NTP steers by at most 500); and that once the rate has
 * been measured, temperature and NTP move it by no more than WANDER. Half a minute at full power
 * moved an H100's by 2.4 ppm. A move beyond SETTLED starts the learning again. */
#define DRIFT 500e-6
#define WANDER 10e-6
#define SETTLED 2e-6

struct model {
  uint64_t reported_hz, frequency_hz;
  struct range possible; /* Nanoseconds per tick, for all that is known without the fixes below. */
  uint64_t step_ticks, skew_ticks;
  uint32_t tick_read_cycles, cycle_read_cycles;
  double cycles_per_ns;

  /* The rate is measured from `anchor`, which `next_anchor` replaces as both age. */
  struct fix anchor, next_anchor, latest;
  struct range rate;  /* Nanoseconds per tick. */
  double ns_per_tick; /* The best guess within it. */
  bool drift_known;

  gputime_line raw;
  uint64_t realtime_offset_ns; /* CLOCK_REALTIME less CLOCK_MONOTONIC. */
};

/* Sets the rate in effect, which may be 0. */
void model_assume(struct model *model, uint64_t frequency_hz);

/* Starts from a first fix. `raw_ns` is the host's CLOCK_MONOTONIC_RAW at that moment. */
void model_start(struct model *model, struct fix fix, uint64_t raw_ns);

void model_add(struct model *model, struct fix fix);

gputime_page model_page(const struct model *model);

#endif
