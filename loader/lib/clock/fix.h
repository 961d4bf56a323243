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

/* The part that they share. They must overlap. */
static inline struct range common(struct range a, struct range b) {
  return (struct range){larger(a.low, b.low), smaller(a.high, b.high)};
}

static inline struct range widened(struct range range, double share) {
  return (struct range){range.low * (1 - share), range.high * (1 + share)};
}

static inline double clamped(double x, struct range range) {
  return larger(range.low, smaller(x, range.high));
}

static inline double magnitude(double x) { return larger(x, -x); }

/* a - b, for values that may wrap. */
static inline double signed_difference(uint64_t a, uint64_t b) { return (double)(int64_t)(a - b); }

/* The counter reached `ticks` within `error_ns` of `host_ns`. */
struct fix {
  uint64_t ticks, host_ns;
  double error_ns;
  /* A fix from stamps (see tie.h) shares `tie_ns` of its error with all others of the same `tie`,
   * so that part cancels between them. Both are 0 in any other fix. */
  double tie_ns;
  int tie;
};

/* Joins the tightest bounds that the samples give from each side, for any rate in `ns_per_tick`.
 * One wild sample among four or more does no harm. Returns false if no such rate fits the rest. */
bool fix_of(const struct batch *batch, uint64_t step_ticks, struct range ns_per_tick,
            struct fix *fix);

/* The same from the one narrowest sample, at any rate; but as that says nothing of when the counter
 * advanced, the fix may be up to a step late. */
struct fix rough_fix_of(const struct batch *batch);

/* The rates at which a counter can get from one fix to a later one. */
struct range rate_between(struct fix from, struct fix to);

/* When the counter reaches `ticks`, as nanoseconds after from.host_ns. */
struct range reached_ns(struct fix from, uint64_t ticks, struct range ns_per_tick);

/* Whether a counter can get from one fix to the other at such a rate. */
bool leads_to(struct fix from, struct fix to, struct range ns_per_tick);

/* The counter's step, from successive reads. It is 0 ticks if the counter never moved. */
struct step_seen step_of(const uint64_t *ticks, int count);

/* For how long the batch shows the counter standing still. */
double longest_pause_ns(const struct batch *batch);

/* The processor clock's rate, or 0 if the batch does not show it. `ns_per_tick` may be 0. */
double cycles_per_ns_of(const struct batch *batch, uint64_t step_ticks, double ns_per_tick);

#endif
