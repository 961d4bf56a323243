/* What one batch of samples says about a counter. */
#ifndef GPUTIME_FIX_H
#define GPUTIME_FIX_H

#include "source.h"

/* A quantity that is known to lie between two values. */
struct range {
  double low, high;
};

static inline double middle(struct range range) { return (range.low + range.high) / 2; }

static inline double larger(double a, double b) { return a > b ? a : b; }

static inline double smaller(double a, double b) { return a < b ? a : b; }

static inline bool overlap(struct range a, struct range b) {
  return a.low <= b.high && b.low <= a.high;
}

static inline struct range hull(struct range a, struct range b) {
  return (struct range){smaller(a.low, b.low), larger(a.high, b.high)};
}

/* The counter reached `ticks` within `error_ns` of `host_ns`. */
struct fix {
  uint64_t ticks, host_ns;
  double error_ns;
};

/* Joins the tightest bounds that the samples give from each side, for any rate in `ns_per_tick`.
 * Returns false if no such rate fits them all. */
bool fix_of(const struct batch *batch, uint64_t step_ticks, struct range ns_per_tick,
            struct fix *fix);

/* The same from the one narrowest sample, at any rate; but as that says nothing of when the counter
 * advanced, the fix may be up to a step late. */
struct fix rough_fix_of(const struct batch *batch);

/* The rates at which a counter can get from one fix to a later one. */
struct range rate_between(struct fix from, struct fix to);

/* The counter's step, from successive reads; 0 if it never moved. */
uint64_t step_of(const uint64_t *ticks, int count);

/* The processor clock's rate, or 0 if the batch does not show it. `ns_per_tick` may be 0. */
double cycles_per_ns_of(const struct batch *batch, uint64_t step_ticks, double ns_per_tick);

#endif
