/* What successive fixes teach about a counter, and the page that follows from it. */
#ifndef GPUTIME_MODEL_H
#define GPUTIME_MODEL_H

#include "fix.h"

/* The error bound assumes that, against CLOCK_MONOTONIC, a counter runs within DRIFT of its nominal
 * rate (crystals keep within 100 ppm, and NTP steers by at most 500); and that once the rate has
 * been measured, temperature and NTP move it by no more than WANDER. Half a minute at full power
 * moved an H100's by 2.4 ppm. Fixes from before a move beyond SETTLED are dropped. */
#define DRIFT 500e-6
#define WANDER 10e-6
#define SETTLED 2e-6

/* Once a fix has broken those assumptions, the rate may have moved by this much. chrony steers by
 * up to a twelfth. */
#define UPSET 0.125

#define HISTORY 16

struct model {
  uint64_t reported_hz, frequency_hz;
  /* Nanoseconds per tick, for all that is known without the fixes below; and the guess within. */
  struct range possible;
  double assumed;

  uint64_t step_ticks, last_step_ticks; /* In use; and as last seen. */
  uint64_t skew_ticks;
  uint32_t tick_read_cycles, cycle_read_cycles;
  double cycles_per_ns;

  struct fix history[HISTORY]; /* Oldest first. */
  int count;

  struct fix latest;  /* What all fixes together prove about the moment of the last one... */
  double offset_ns;   /* ...and how far from its middle the best guess lies. */
  struct range rate;  /* Nanoseconds per tick. */
  double ns_per_tick; /* The best guess within it. */
  bool drift_known;

  gputime_line raw;
  uint64_t realtime_offset_ns; /* CLOCK_REALTIME less CLOCK_MONOTONIC. */
};

/* Sets the rate in effect, which may be 0. `steering` is how long one nanosecond of the host's
 * CLOCK_MONOTONIC_RAW lasts on its CLOCK_MONOTONIC. */
void model_assume(struct model *model, uint64_t frequency_hz, double steering);

/* Takes in a measurement of the step. It grows at once, and shrinks when two in a row agree. */
void model_add_step(struct model *model, struct step_seen step);

/* Starts from a first fix. `raw_ns` is the host's CLOCK_MONOTONIC_RAW at that moment. */
void model_start(struct model *model, struct fix fix, uint64_t raw_ns);

/* The rates that the counter may have from now on, if nothing upsets it. */
struct range model_rates(const struct model *model);

/* The rates that it may have even then. */
struct range model_upset_rates(const struct model *model);

bool model_agrees(const struct model *model, struct fix fix);

/* Takes in a fix that agrees. */
void model_add(struct model *model, struct fix fix);

/* Forgets what the fixes taught, and starts from one that does not agree. All that is then
 * known of the rate is `rates`. */
void model_upset(struct model *model, struct fix fix, struct range rates, uint64_t raw_ns);

/* The best guess at CLOCK_MONOTONIC. There must be a rate. */
gputime_line model_line(const struct model *model);

/* The page of that guess, which holds for good. */
gputime_page model_page(const struct model *model);

/* The same with `line` for CLOCK_MONOTONIC, and a bound that allows for the difference. */
gputime_page model_page_along(const struct model *model, const gputime_line *line);

#endif
