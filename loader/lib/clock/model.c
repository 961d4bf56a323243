#include "model.h"

#include "fixed_point.h"
#include "lib/now.h"

/* The rate is the mean over the last one to two of these. */
#define HORIZON_NS (60 * SECOND)

static struct range widened(struct range rate, double share) {
  return (struct range){rate.low * (1 - share), rate.high * (1 + share)};
}

void model_assume(struct model *model, uint64_t frequency_hz) {
  model->frequency_hz = frequency_hz;
  double ns_per_tick = frequency_hz ? 1e9 / (double)frequency_hz : 0;
  model->possible = widened((struct range){ns_per_tick, ns_per_tick}, DRIFT);
}

static void forget_rate(struct model *model, struct fix fix) {
  model->anchor = model->next_anchor = model->latest = fix;
  model->rate = model->possible;
  model->ns_per_tick = 1e9 / (double)model->frequency_hz;
  model->drift_known = false;
}

void model_start(struct model *model, struct fix fix, uint64_t raw_ns) {
  model->raw = line_through(fix.ticks, raw_ns, scale_of_ratio(SECOND, model->frequency_hz));
  forget_rate(model, fix);
}

/* A sync on a busy machine can be so wide that the last one, aged, still says more. */
static struct fix sharpened(const struct model *model, struct fix fix) {
  double ticks = (double)(int64_t)(fix.ticks - model->latest.ticks);
  double aged_ns = model->latest.error_ns + ticks * (model->rate.high - model->rate.low) / 2;
  return aged_ns < fix.error_ns ? model->latest : fix;
}

void model_add(struct model *model, struct fix fix) {
  struct range nominal = model->possible;
  struct range lately = rate_between(model->latest, fix);
  bool stood_still = fix.ticks == model->latest.ticks;
  if (!stood_still && ((int64_t)(fix.ticks - model->latest.ticks) < 0 ||
                       !overlap(lately, widened(nominal, 8 * DRIFT)))) {
    forget_rate(model, fix); /* The host was suspended, or the device reset. */
    return;
  }
  if (overlap(lately, model->rate) && overlap(rate_between(model->anchor, fix), model->rate))
    fix = sharpened(model, fix);
  else
    forget_rate(model, model->latest); /* It has changed: older fixes would only mislead. */

  model->latest = fix;
  if (fix.host_ns - model->next_anchor.host_ns > HORIZON_NS) {
    model->anchor = model->next_anchor;
    model->next_anchor = fix;
  }

  /* A rough measurement is worse than the nominal rate, unless it rules that out. */
  struct range measured = rate_between(model->anchor, fix);
  bool sharp = measured.high - measured.low < 200e-6 * measured.low;
  if (!sharp && overlap(measured, nominal)) {
    if (!model->drift_known) return;
    measured =
        (struct range){larger(measured.low, nominal.low), smaller(measured.high, nominal.high)};
  }
  model->rate = widened(measured, SETTLED);
  model->ns_per_tick = middle(measured);
  model->drift_known = true;
}

gputime_page model_page(const struct model *model) {
  gputime_page page = GPUTIME_UNSYNCED_PAGE(0, model->step_ticks);
  page.reported_hz = model->reported_hz;
  page.frequency_hz = model->frequency_hz;
  page.tick_read_cycles = model->tick_read_cycles;
  page.cycle_read_cycles = model->cycle_read_cycles;
  if (model->cycles_per_ns > 0) {
    page.cycles_per_ns = scale_of(model->cycles_per_ns);
    page.ns_per_cycle = scale_of(1 / model->cycles_per_ns);
  }
  if (!model->frequency_hz) return page;

  page.ns_per_tick = scale_of_ratio(SECOND, model->frequency_hz);
  page.ticks_per_ns = scale_of_ratio(model->frequency_hz, SECOND);
  if (model->drift_known) page.ns_per_tick = scale_of(model->ns_per_tick);

  struct fix fix = model->latest;
  page.monotonic = line_through(fix.ticks, fix.host_ns, page.ns_per_tick);
  page.realtime =
      line_through(fix.ticks, fix.host_ns + model->realtime_offset_ns, page.ns_per_tick);
  page.raw = model->raw;
  /* A narrow line's rate is rounded, and a sleep must not end early by that either. */
  if (model->drift_known || page.monotonic.ns_per_tick.fraction != page.ns_per_tick.fraction)
    page.ticks_per_ns = scale_of((1 + 0x1p-31) / model->ns_per_tick);

  /* A read may be a step old, and from another SM than the probe's. The lines round down. */
  double unsure_ticks = (double)(model->step_ticks + model->skew_ticks);
  page.sync_ticks = fix.ticks;
  page.error_ns = (uint64_t)(fix.error_ns + unsure_ticks * model->rate.high) + 3;
  struct range rate = widened(model->rate, WANDER - SETTLED);
  /* A narrow line's rate is up to 2^-32 out, and a device that reads one cuts this by up to 2^-31.
   */
  page.error_ns_per_tick =
      scale_of(larger(rate.high - model->ns_per_tick, model->ns_per_tick - rate.low) + 0x1p-30);
  return page;
}
