/* A device's clock: calibrating it, syncing it, and handing out its page. */
#include <pthread.h>
#include <stdlib.h>

#include <gputime/detail/elapsed.h>

#include "fixed_point.h"
#include "lib/now.h"
#include "model.h"
#include "probe.h"

/* Leaves time for the arithmetic within the promised 0.5 ms. */
#define SYNC_BUDGET_NS (430 * US)
/* Opening must succeed, so it waits its turn on a busy GPU. */
#define OPEN_BUDGET_NS (30 * SECOND)
/* Between the two batches that check the reported rate. */
#define CHECK_NS (500 * US)
#define CHECK_PRECISION 2500e-6 /* Across PCIe, the first look is as good as this. */
#define MEASURE_LIMIT_NS (30 * SECOND)
#define MEASURE_PRECISION 50e-6

struct gputime_clock {
  pthread_mutex_t lock;
  struct source *source;
  struct model model;
  gputime_page page;
  gputime_page handed_out; /* The last page that left; all zeros if none has. */
  uint64_t sync_ns;
};

static uint64_t host_ns(const gputime_clock *clock) {
  return clock->source->host_ns(CLOCK_MONOTONIC);
}

/* Another host clock less CLOCK_MONOTONIC, from the least disturbed of a few tries. */
static uint64_t offset_ns(const gputime_clock *clock, clockid_t id) {
  uint64_t best_ns = GPUTIME_UNKNOWN, offset = 0;
  for (int i = 0; i < 4; i++) {
    uint64_t before_ns = host_ns(clock), other_ns = clock->source->host_ns(id);
    uint64_t took_ns = host_ns(clock) - before_ns;
    if (took_ns >= best_ns) continue;
    best_ns = took_ns;
    offset = other_ns - before_ns - took_ns / 2;
  }
  return offset;
}

/* Takes a batch, and keeps all that it shows which does not depend on the rate. */
static bool collect(gputime_clock *clock, uint64_t budget_ns, struct batch *batch,
                    gputime_error *error) {
  struct model *model = &clock->model;
  *batch = (struct batch){0};
  if (!clock->source->collect(clock->source, host_ns(clock) + budget_ns, batch, error))
    return false;

  uint64_t ticks[BATCH_SAMPLES];
  for (int i = 0; i < batch->count; i++) ticks[i] = batch->samples[i].ticks;
  uint64_t step_ticks = batch->step_ticks ? batch->step_ticks : step_of(ticks, batch->count);
  if (step_ticks && (!model->step_ticks || step_ticks < model->step_ticks))
    model->step_ticks = step_ticks;
  if (batch->skew_ticks > model->skew_ticks) model->skew_ticks = batch->skew_ticks;
  model->tick_read_cycles = batch->tick_read_cycles;
  model->cycle_read_cycles = batch->cycle_read_cycles;
  return true;
}

/* A counter may step too seldom for one batch to see it move. */
static bool collect_until_it_moves(gputime_clock *clock, struct batch *batch,
                                   gputime_error *error) {
  if (!collect(clock, OPEN_BUDGET_NS, batch, error)) return false;
  for (uint64_t give_up_ns = host_ns(clock) + 2 * SECOND; !clock->model.step_ticks;) {
    if (host_ns(clock) > give_up_ns)
      return fail(error, GPUTIME_FAILED, "the device's steady counter does not advance");
    uint64_t last_ticks = batch->samples[0].ticks;
    if (!collect(clock, OPEN_BUDGET_NS, batch, error)) return false;
    if (!clock->model.step_ticks) clock->model.step_ticks = batch->samples[0].ticks - last_ticks;
  }
  return true;
}

/* The rates that fit two batches, with nothing assumed. */
static struct range rough_rate(const gputime_clock *clock, const struct batch *from,
                               const struct batch *to) {
  struct fix start = rough_fix_of(from), end = rough_fix_of(to), early = end, late = end;
  early.ticks -= clock->model.step_ticks;
  late.ticks += clock->model.step_ticks;
  return (struct range){rate_between(start, late).low, rate_between(start, early).high};
}

/* The same, tightened by all the samples. */
static struct range seen_rate(const gputime_clock *clock, const struct batch *first,
                              const struct batch *last) {
  struct range rate = rough_rate(clock, first, last);
  struct fix from, to;
  bool sharper = rate.low > 0 && rate.high < 2 * rate.low &&
                 fix_of(first, clock->model.step_ticks, rate, &from) &&
                 fix_of(last, clock->model.step_ticks, rate, &to);
  return sharper ? rate_between(from, to) : rate;
}

/* Watches the counter for ever longer, until it has confirmed the reported rate or measured
 * another. The model's `possible` rates come to include all that it could not rule out. */
static bool find_rate(gputime_clock *clock, struct batch *first, struct batch *last,
                      gputime_error *error) {
  struct model *model = &clock->model;
  uint64_t start_ns = first->samples[0].before_ns;
  for (uint64_t wait_ns = CHECK_NS;; wait_ns = (host_ns(clock) - first->samples[0].before_ns) / 2) {
    clock->source->sleep_ns(wait_ns);
    if (!collect(clock, OPEN_BUDGET_NS, last, error)) return false;
    struct range seen = seen_rate(clock, first, last);
    bool agrees = model->frequency_hz && overlap(seen, model->possible);
    if (seen.high - seen.low < 2 * (agrees ? CHECK_PRECISION : MEASURE_PRECISION) * seen.low) {
      if (!agrees) model_assume(model, (uint64_t)(1e9 / middle(seen) + 0.5));
      model->possible = hull(model->possible, seen);
      return true;
    }

    if (host_ns(clock) - start_ns > MEASURE_LIMIT_NS)
      return fail(error, GPUTIME_FAILED, "the counter's rate could not be measured in 30 s");
    /* A batch that the host slept through would take minutes to outweigh. */
    if (4 * rough_fix_of(last).error_ns < rough_fix_of(first).error_ns) *first = *last;
  }
}

/* If the samples contradict the rate, one of them alone is still good to a step. */
static struct fix best_fix(const gputime_clock *clock, const struct batch *batch,
                           struct range rate) {
  struct fix fix;
  if (fix_of(batch, clock->model.step_ticks, rate, &fix)) return fix;
  fix = rough_fix_of(batch);
  fix.error_ns += (double)clock->model.step_ticks * rate.high;
  return fix;
}

static void add_batch(gputime_clock *clock, const struct batch *batch) {
  struct model *model = &clock->model;
  if (model->frequency_hz) model_add(model, best_fix(clock, batch, model->possible));
  double cycles_per_ns = cycles_per_ns_of(batch, model->step_ticks, model->ns_per_tick);
  if (cycles_per_ns > 0) model->cycles_per_ns = cycles_per_ns;
  model->realtime_offset_ns = offset_ns(clock, CLOCK_REALTIME);
  clock->page = model_page(model);
}

static bool calibrate(gputime_clock *clock, const gputime_options *options, gputime_error *error) {
  struct batch first, last;
  struct model *model = &clock->model;
  uint64_t start_ns = host_ns(clock);
  model_assume(model, model->reported_hz = clock->source->reported_hz);
  if (!collect_until_it_moves(clock, &first, error)) return false;
  last = first;
  if (!options->trust_reported_hz && !find_rate(clock, &first, &last, error)) return false;
  if (options->calibrate_ns) {
    clock->source->sleep_ns(
        gputime_saturating_sub(options->calibrate_ns, host_ns(clock) - start_ns));
    if (!collect(clock, OPEN_BUDGET_NS, &last, error)) return false;
  }

  if (model->frequency_hz) {
    struct fix fix = best_fix(clock, &first, model->possible);
    model_start(model, fix, fix.host_ns + offset_ns(clock, CLOCK_MONOTONIC_RAW));
  }
  add_batch(clock, &last);
  clock->sync_ns = host_ns(clock) - start_ns;
  return true;
}

gputime_clock *clock_open(struct source *source, const gputime_options *options,
                          gputime_error *error) {
  if (!source) return NULL;
  gputime_clock *clock = malloc(sizeof *clock);
  if (!clock) return source->close(source), fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  *clock = (gputime_clock){.lock = PTHREAD_MUTEX_INITIALIZER, .source = source};
  if (calibrate(clock, options ? options : &(gputime_options){0}, error)) return clock;
  gputime_close(clock);
  return NULL;
}

gputime_clock *gputime_open_sampler(gputime_sampler *sample, void *context, uint64_t reported_hz,
                                    const gputime_options *options, gputime_error *error) {
  if (!sample) return fail(error, GPUTIME_INVALID, "the sampler is a null pointer"), NULL;
  return clock_open(sampler_source(sample, context, reported_hz, error), options, error);
}

gputime_clock *clock_open_device(struct device *device, const gputime_options *options,
                                 gputime_error *error) {
  gputime_sampler *sample = device->backend->sample;
  struct source *source = sample ? sampler_source(sample, device, device->reported_hz, error)
                                 : probe_source(device, error);
  return device->clock = clock_open(source, options, error);
}

struct source *clock_source(const gputime_clock *clock) { return clock->source; }

void gputime_close(gputime_clock *clock) {
  if (!clock) return;
  clock->source->close(clock->source);
  free(clock);
}

bool gputime_sync(gputime_clock *clock, gputime_error *error) {
  pthread_mutex_lock(&clock->lock);
  struct batch batch;
  uint64_t start_ns = host_ns(clock);
  bool synced = collect(clock, SYNC_BUDGET_NS, &batch, error);
  if (synced) add_batch(clock, &batch);
  clock->sync_ns = host_ns(clock) - start_ns;
  pthread_mutex_unlock(&clock->lock);
  return synced;
}

struct device *clock_take_device(gputime_clock *clock) {
  pthread_mutex_lock(&clock->lock);
  return clock->source->device;
}

void clock_return_device(gputime_clock *clock) { pthread_mutex_unlock(&clock->lock); }

static gputime_page current_page(gputime_clock *clock) {
  pthread_mutex_lock(&clock->lock);
  gputime_page page = clock->page;
  pthread_mutex_unlock(&clock->lock);
  return page;
}

/* The first tick at which the page reads `ns` or later, give or take one. */
static uint64_t ticks_at(const gputime_page *page, uint64_t ns) {
  uint64_t ticks = page->sync_ticks;
  for (int pass = 0; pass < 2; pass++) { /* The second pass mends the first one's rounding. */
    uint64_t ahead_ns = ns - gputime_line_ns(&page->monotonic, ticks);
    ticks += (int64_t)ahead_ns < 0 ? -gputime_scale_apply(&page->ticks_per_ns, -ahead_ns)
                                   : gputime_scale_apply(&page->ticks_per_ns, ahead_ns);
  }
  return ticks;
}

void gputime_get_page(gputime_clock *clock, gputime_page *page) {
  pthread_mutex_lock(&clock->lock);
  *page = clock->page;
  if (page->frequency_hz) {
    uint64_t ticks = ticks_at(page, host_ns(clock));
    uint64_t back_ns = gputime_saturating_sub(gputime_line_ns(&clock->handed_out.monotonic, ticks),
                                              gputime_line_ns(&page->monotonic, ticks));
    /* A little more, for the rates; and the counter must have stepped since. */
    if (back_ns && back_ns < LONGEST_HOLD_NS + gputime_page_error_ns(&clock->handed_out, ticks))
      clock->source->sleep_ns(back_ns + back_ns / 256 + 2 * gputime_page_step_ns(page) + 2);
    clock->handed_out = *page;
  }
  pthread_mutex_unlock(&clock->lock);
}

uint64_t gputime_ticks_to_host_ns(gputime_clock *clock, uint64_t ticks) {
  gputime_page page = current_page(clock);
  return gputime_line_ns(&page.monotonic, ticks);
}

uint64_t gputime_host_ns_to_ticks(gputime_clock *clock, uint64_t ns) {
  gputime_page page = current_page(clock);
  return page.frequency_hz ? ticks_at(&page, ns) : GPUTIME_UNKNOWN;
}

void gputime_get_info(gputime_clock *clock, gputime_info *info) {
  pthread_mutex_lock(&clock->lock);
  const struct model *model = &clock->model;
  const gputime_page *page = &clock->page;
  *info = (gputime_info){.reported_hz = page->reported_hz,
                         .frequency_hz = page->frequency_hz,
                         .processor_hz = model->cycles_per_ns * 1e9,
                         .step_ns = gputime_page_step_ns(page),
                         .skew_ns = gputime_page_duration_ns(page, model->skew_ticks),
                         .error_ns = gputime_page_error_ns(page, ticks_at(page, host_ns(clock))),
                         .sync_ns = clock->sync_ns,
                         .read_cycles = page->tick_read_cycles};
  if (model->drift_known) {
    info->measured_hz = 1e9 / model->ns_per_tick;
    info->drift_ppm = (info->measured_hz / (double)page->frequency_hz - 1) * 1e6;
  }
  if (page->frequency_hz)
    info->offset_ns = (int64_t)(gputime_scale_apply(&page->raw.ns_per_tick, page->sync_ticks) -
                                gputime_line_ns(&page->realtime, page->sync_ticks));
  pthread_mutex_unlock(&clock->lock);
}
