/* Fixes from stamps: see tie.h. */
#include "tie.h"

/* A stamp's way to the GPU and its way back take some 3 us each. Most of that is a fixed delay,
 * which the tie has measured and which adds no error. We assume that each way always takes at least
 * FIXED_SHARE of half the quickest round trip yet seen, and count no more than MOST_FIXED_NS for
 * that half. */
#define FIXED_SHARE 0.875
#define MOST_FIXED_NS 5000

bool take_stamps(struct source *source, int count, uint64_t deadline_ns,
                 struct stamps_taken *stamps, gputime_error *error) {
  for (stamps->count = 0; stamps->count < count; stamps->count++)
    if (!source->stamp(source, deadline_ns, &stamps->at[stamps->count],
                       stamps->count ? NULL : error))
      break;
  return stamps->count > 0;
}

/* The counter's step. So few stamps can show only that it has grown to a much higher power of two.
 * If they seem to by chance, the error bound is a little wide for a sync or two. */
static uint64_t step_shown(const struct tie *tie, const struct stamps_taken *stamps) {
  uint64_t advances = 0;
  for (int i = 1; i < stamps->count; i++) advances |= stamps->at[i].ticks - stamps->at[0].ticks;
  uint64_t step_ticks = advances & -advances;
  return stamps->count == STAMPS && step_ticks >= 16 * tie->step_ticks ? step_ticks
                                                                       : tie->step_ticks;
}

/* Makes a fix whose ticks count from the stamps' own epoch. Also notes their quickest round
 * trip. */
static bool fix_of_stamps(struct tie *tie, const struct stamps_taken *stamps, struct range rates,
                          struct fix *fix) {
  struct batch batch;
  batch.count = stamps->count;
  for (int i = 0; i < stamps->count; i++) {
    struct stamp stamp = stamps->at[i];
    batch.samples[i] = (struct sample){stamp.before_ns, stamp.after_ns, stamp.ticks};
    tie->least_half_ns =
        smaller(tie->least_half_ns, signed_difference(stamp.after_ns, stamp.before_ns) / 2);
  }
  return fix_of(&batch, step_shown(tie, stamps), rates, fix);
}

/* The error that later stamps add to the tie's own: how far their middle may have moved against
 * that of the stamps that were tied. */
static double own_error_ns(const struct tie *tie, double half_width_ns) {
  double fixed_ns = smaller(smaller(half_width_ns, tie->half_width_ns), tie->least_half_ns);
  return half_width_ns + tie->half_width_ns - 2 * FIXED_SHARE * fixed_ns;
}

/* When the counter reached `ticks`, as nanoseconds after from.host_ns. Between `from` and the
 * latest fix this is known about as well as they are, whatever the rate. */
static struct range reached_between(const struct model *model, struct fix from, uint64_t ticks) {
  struct range ns = reached_ns(from, ticks, model_rates(model));
  struct fix to = model->latest;
  double share = signed_difference(ticks, from.ticks) / signed_difference(to.ticks, from.ticks);
  if (!(share > 0 && share < 1)) return ns;
  double span_ns = signed_difference(to.host_ns, from.host_ns);
  double error_ns = from.error_ns + share * (to.error_ns - from.error_ns + span_ns * WANDER);
  return (struct range){share * span_ns - error_ns, share * span_ns + error_ns};
}

void tie_to(struct tie *tie, const struct stamps_taken *stamps, const struct model *model,
            struct fix before, double error_ns) {
  struct tie made = {.number = tie->number + 1,
                     .holds = true,
                     .least_half_ns = tie->number ? tie->least_half_ns : MOST_FIXED_NS,
                     .step_ticks = model->step_ticks,
                     .lost_ns = stamps->at[0].lost_ns};
  struct fix fix;
  if (!fix_of_stamps(&made, stamps, model_rates(model), &fix)) return;

  /* Find the tick that the counter most likely reached at the time of the stamps' fix, and then the
   * range of times at which it really did. */
  double ns = signed_difference(fix.host_ns, before.host_ns);
  uint64_t ticks = before.ticks + (uint64_t)(int64_t)(ns / model->ns_per_tick + 0.5);
  ticks += (uint64_t)(int64_t)((ns - middle(reached_between(model, before, ticks))) /
                               model->ns_per_tick);
  struct range reached = reached_between(model, before, ticks);
  made.epoch_ticks = ticks - fix.ticks;
  made.error_ns = larger(reached.high - ns, ns - reached.low);
  made.half_width_ns = fix.error_ns;
  if (made.error_ns + own_error_ns(&made, made.half_width_ns) < error_ns) *tie = made;
}

bool tied_fix(struct tie *tie, struct source *source, struct model *model, struct range rates,
              int count, uint64_t deadline_ns, struct fix *fix, gputime_error *error) {
  struct stamps_taken stamps;
  struct fix seen;
  if (!take_stamps(source, count, deadline_ns, &stamps, error)) return false;
  if (!fix_of_stamps(tie, &stamps, rates, &seen))
    return fail(error, GPUTIME_FAILED, "the device's stamps contradict each other");
  model_add_step(model, (struct step_seen){step_shown(tie, &stamps), true});
  double lost_ns = stamps.at[stamps.count - 1].lost_ns - tie->lost_ns;
  *fix = (struct fix){seen.ticks + tie->epoch_ticks, seen.host_ns,
                      tie->error_ns + own_error_ns(tie, seen.error_ns) + lost_ns, tie->error_ns,
                      tie->number};
  return true;
}
