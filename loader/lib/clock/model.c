/* The model of a counter: see model.h. */
#include "model.h"

#include <string.h>

#include "fixed_point.h"
#include "lib/now.h"

/* Until the fixes give the rate to within this share, the nominal rate is the better guess. */
#define SHARP 200e-6

/* Fixes this far apart are all kept. Closer ones are thinned out, so that they do not push the
 * older ones from the history. */
#define SPACING_NS (100 * MS)

void model_assume(struct model *model, uint64_t frequency_hz, double steering) {
  model->frequency_hz = frequency_hz;
  model->assumed = frequency_hz ? 1e9 / (double)frequency_hz * steering : 0;
  model->possible = widened((struct range){model->assumed, model->assumed}, DRIFT);
}

void model_add_step(struct model *model, struct step_seen step) {
  if (!step.ticks || (!step.certain && model->step_ticks && step.ticks > model->step_ticks)) return;
  model->step_ticks = step.ticks > model->last_step_ticks ? step.ticks : model->last_step_ticks;
  model->last_step_ticks = step.ticks;
}

static void start_over(struct model *model, struct fix fix) {
  model->history[0] = model->latest = fix;
  model->count = 1;
  model->offset_ns = 0;
  model->rate = model->possible;
  model->ns_per_tick = model->assumed;
  model->drift_known = false;
}

void model_start(struct model *model, struct fix fix, uint64_t raw_ns) {
  model->raw = line_through(fix.ticks, raw_ns, scale_of_ratio(SECOND, model->frequency_hz));
  start_over(model, fix);
}

struct range model_rates(const struct model *model) {
  return widened(model->rate, WANDER - SETTLED);
}

struct range model_upset_rates(const struct model *model) {
  return hull(model->possible,
              widened((struct range){model->ns_per_tick, model->ns_per_tick}, UPSET));
}

bool model_agrees(const struct model *model, struct fix fix) {
  return leads_to(model->latest, fix, model_rates(model)) &&
         leads_to(model->history[model->count - 1], fix, model_rates(model));
}

void model_upset(struct model *model, struct fix fix, struct range rates, uint64_t raw_ns) {
  bool jumped = !leads_to(model->latest, fix, rates); /* A suspend or a reset. */
  model->possible = rates;
  model->assumed = model->ns_per_tick;
  if (jumped)
    model_start(model, fix, raw_ns);
  else
    start_over(model, fix);
}

/* Drops the oldest `count` fixes. */
static void forget(struct model *model, int count) {
  model->count -= count;
  memmove(model->history, model->history + count, model->count * sizeof *model->history);
}

static double own_error_ns(struct fix fix) { return fix.error_ns - fix.tie_ns; }

/* Adds a fix to the history. It replaces the last one, if that came too soon after the one
 * before. */
static void remember(struct model *model, struct fix fix) {
  const struct fix *last = &model->history[model->count - 1];
  if (model->count > 1) {
    double gap_ns = signed_difference(last->host_ns, last[-1].host_ns);
    double span_ns = signed_difference(last->host_ns, model->history[0].host_ns);
    model->count -= gap_ns < smaller(SPACING_NS, span_ns / 8);
  }
  if (model->count == HISTORY) forget(model, 1);
  model->history[model->count++] = fix;
}

/* The rates that fit every pair of fixes. It goes back in time until no rate fits, which means that
 * the rate has moved, and forgets the fixes from before that. */
static struct range measure_rate(struct model *model) {
  struct range rate = {0, 1e300};
  for (int from = model->count - 2; from >= 0; from--) {
    struct range older = rate;
    for (int to = from + 1; to < model->count; to++)
      older =
          common(older, widened(rate_between(model->history[from], model->history[to]), SETTLED));
    if (older.low > older.high) return forget(model, from + 1), rate;
    rate = older;
  }
  return rate;
}

/* A line through the fixes by weighted least squares. Gives its slope, and sets `offset_ns`. */
static double fit(struct model *model) {
  double least_ns = 1e300, guess = model->ns_per_tick;
  for (int i = 0; i < model->count; i++)
    least_ns = smaller(least_ns, own_error_ns(model->history[i]));

  double w = 0, wx = 0, wy = 0, wxx = 0, wxy = 0;
  for (const struct fix *fix = model->history; fix < model->history + model->count; fix++) {
    double x = signed_difference(fix->ticks, model->latest.ticks) * guess;
    double y = signed_difference(fix->host_ns, model->latest.host_ns) - x;
    /* How far this fix's middle may be out. That is far less than its width, unless a delay has
     * widened one side; so mostly count how much wider it is than the best. As the rate wanders, an
     * older fix also says less. */
    double noise_ns = own_error_ns(*fix) - least_ns * 7 / 8 + magnitude(x) * 0.1e-6 +
                      larger(0, fix->tie_ns - model->latest.error_ns);
    double weight = 1 / (noise_ns * noise_ns);
    w += weight, wx += weight * x, wy += weight * y, wxx += weight * x * x, wxy += weight * x * y;
  }
  double spread = wxx - wx * wx / w, tilt = spread > 0 ? (wxy - wx * wy / w) / spread : 0;
  double slope = clamped(guess * (1 + tilt), model->rate), error_ns = model->latest.error_ns;
  model->offset_ns =
      clamped((wy - (slope / guess - 1) * wx) / w, (struct range){-error_ns, error_ns});
  return slope;
}

void model_add(struct model *model, struct fix fix) {
  /* A fix taken on a busy machine can be so wide that the last one says more, even allowing for its
   * age. So keep the part on which both agree. */
  double ns = signed_difference(fix.host_ns, model->latest.host_ns);
  struct range both = common(reached_ns(model->latest, fix.ticks, model_rates(model)),
                             (struct range){ns - fix.error_ns, ns + fix.error_ns});
  struct fix latest = {fix.ticks, model->latest.host_ns + (uint64_t)(int64_t)middle(both),
                       (both.high - both.low) / 2 + 1};
  model->latest = latest.error_ns < fix.error_ns ? latest : fix;
  remember(model, fix);

  struct range rate = measure_rate(model);
  bool sharp = rate.high - rate.low < SHARP * rate.low;
  model->rate = !sharp && overlap(rate, model->possible) ? common(rate, model->possible) : rate;
  model->drift_known = sharp || clamped(model->assumed, model->rate) != model->assumed;
  double slope = fit(model);
  model->ns_per_tick = model->drift_known ? slope : model->assumed;
}

static gputime_scale best_scale(const struct model *model) {
  bool nominal = model->ns_per_tick == 1e9 / (double)model->frequency_hz;
  return nominal ? scale_of_ratio(SECOND, model->frequency_hz) : scale_of(model->ns_per_tick);
}

gputime_line model_line(const struct model *model) {
  return line_through(model->latest.ticks,
                      model->latest.host_ns + (uint64_t)(int64_t)model->offset_ns,
                      best_scale(model));
}

static gputime_page page_with_no_rate(const struct model *model) {
  gputime_page page = GPUTIME_UNSYNCED_PAGE(0, model->step_ticks);
  page.reported_hz = model->reported_hz;
  page.tick_read_cycles = model->tick_read_cycles;
  page.cycle_read_cycles = model->cycle_read_cycles;
  if (model->cycles_per_ns > 0) {
    page.cycles_per_ns = scale_of(model->cycles_per_ns);
    page.ns_per_cycle = scale_of(1 / model->cycles_per_ns);
  }
  return page;
}

gputime_page model_page_along(const struct model *model, const gputime_line *line) {
  gputime_page page = page_with_no_rate(model);
  struct fix fix = model->latest;
  struct range rate = model_rates(model);
  double slope = ratio_of(line->ns_per_tick);
  uint64_t ns = gputime_line_ns(line, fix.ticks);

  page.frequency_hz = model->frequency_hz;
  page.monotonic = *line;
  page.realtime = line_shifted(*line, fix.ticks, model->realtime_offset_ns);
  page.raw = model->raw;
  page.lease_ticks = GPUTIME_FOR_GOOD;
  page.ns_per_tick = best_scale(model);
  /* The fastest plausible counter, so that no deadline ends early by the host's clock or by the
   * line. */
  page.ticks_per_ns = scale_of((1 + 0x1p-31) / smaller(larger(rate.low, slope / 64), slope));

  /* A reader that sees ticks before sync_ticks concludes that the counter has restarted. So allow
   * for skew, and for a fix from stamps, whose ticks may be a little high. */
  struct fix last = model->history[model->count - 1];
  page.sync_ticks =
      fix.ticks - (uint64_t)(last.tie ? last.error_ns / slope : 0) - model->skew_ticks;
  /* A read may be a step old, and from another SM than the probe's. The lines round down. */
  double unsure_ticks = (double)(model->step_ticks + model->skew_ticks);
  double error_ns = fix.error_ns + magnitude(signed_difference(ns, fix.host_ns));
  page.error_ns = (uint64_t)smaller(error_ns + unsure_ticks * rate.high + 3, 0x1p63 + 0x1p62);
  /* The 2^-30 is for a device that reads narrow lines, which rounds this down by up to 2^-31. */
  page.error_ns_per_tick = scale_of(larger(rate.high - slope, slope - rate.low) + 0x1p-30);
  return page;
}

gputime_page model_page(const struct model *model) {
  if (!model->frequency_hz) return page_with_no_rate(model);
  gputime_line line = model_line(model);
  return model_page_along(model, &line);
}
