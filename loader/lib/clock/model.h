/* The model of a counter: what its recent fixes (see fix.h) prove about its rate and offset, the
 * best guess within that, and the page that follows from both. */
#ifndef GPUTIME_MODEL_H
#define GPUTIME_MODEL_H

#include "fix.h"

/* The error bound rests on two assumptions, both as shares of the counter's rate against
 * CLOCK_MONOTONIC. It is within DRIFT of its nominal rate: crystals keep within 100 ppm, and NTP
 * steers by at most 500. And once it has been measured, temperature and NTP move it by no more than
 * WANDER; half a minute at full power moved an H100's by 2.4 ppm. If the fixes show that it has
 * moved by more than SETTLED, the older ones are dropped. */
#define DRIFT 500e-6
#define WANDER 10e-6
#define SETTLED 2e-6

/* A fix that breaks those assumptions "upsets" the model. The rate may then have moved by this
 * much, as chrony steers by up to a twelfth. */
#define UPSET 0.125

#define HISTORY 16 /* How many fixes are kept. */

struct model {
  uint64_t reported_hz, frequency_hz; /* As in the page. */
  /* What is known without the fixes: the possible nanoseconds per tick, and the best guess. */
  struct range possible;
  double assumed;

  /* The counter's step as it is used, and as last measured. */
  uint64_t step_ticks, last_step_ticks;
  uint64_t skew_ticks; /* The most that one SM's counter has been seen ahead of another's. */
  uint32_t tick_read_cycles, cycle_read_cycles; /* As in the page. */
  double cycles_per_ns;                         /* The processor's speed, or 0 if it is unknown. */

  struct fix history[HISTORY]; /* Oldest first. */
  int count;

  struct fix latest;  /* The last fix, narrowed by what the earlier ones prove. */
  double offset_ns;   /* The best guess at that moment, less latest.host_ns. */
  struct range rate;  /* The nanoseconds per tick that the fixes allow. */
  double ns_per_tick; /* The best guess within it. */
  bool drift_known;   /* That guess is measured, rather than `assumed`. */

  gputime_line raw;            /* The device's CLOCK_MONOTONIC_RAW. */
  uint64_t realtime_offset_ns; /* CLOCK_REALTIME less CLOCK_MONOTONIC. */
};

/* Sets the nominal rate, or 0 if it is unknown. `steering` is how many nanoseconds pass on the
 * host's CLOCK_MONOTONIC for each one on its CLOCK_MONOTONIC_RAW. */
void model_assume(struct model *model, uint64_t frequency_hz, double steering);

/* Takes in a measurement of the step. The step in use is the larger of the last two, so it grows at
 * once and shrinks only when two in a row are smaller. */
void model_add_step(struct model *model, struct step_seen step);

/* Starts from a first fix. `raw_ns` is the host's CLOCK_MONOTONIC_RAW at that moment. */
void model_start(struct model *model, struct fix fix, uint64_t raw_ns);

/* The nanoseconds per tick that the counter may have from now on, if the assumptions hold. */
struct range model_rates(const struct model *model);

/* The same, if they have just been broken. */
struct range model_upset_rates(const struct model *model);

/* Whether the counter can have got from the last fix to this one at one of model_rates(). */
bool model_agrees(const struct model *model, struct fix fix);

/* Takes in a fix that agrees. */
void model_add(struct model *model, struct fix fix);

/* Forgets what the fixes taught, and starts from one that does not agree. All that is then
 * known of the rate is `rates`. */
void model_upset(struct model *model, struct fix fix, struct range rates, uint64_t raw_ns);

/* The best guess at CLOCK_MONOTONIC. `frequency_hz` must not be 0. */
gputime_line model_line(const struct model *model);

/* The page of that guess, with a lease that never ends. */
gputime_page model_page(const struct model *model);

/* The same with `line` for CLOCK_MONOTONIC, and a bound that allows for the difference. */
gputime_page model_page_along(const struct model *model, const gputime_line *line);

#endif
