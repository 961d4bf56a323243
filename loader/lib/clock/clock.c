/* A device's clock: opening it, syncing it, and handing out its page. */
#include "state.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/detail/elapsed.h>

#include "fixed_point.h"
#include "lib/embed/embedded.h"
#include "lib/now.h"
#include "lib/sized.h"

/* Locks the source, and gives a copy of the observer to work on. Readers use the original
 * meanwhile, so a slow sync does not hold them up. */
static struct observer begin_work(gputime_clock *clock) {
  pthread_mutex_lock(&clock->source_lock);
  return clock->observer;
}

/* Makes the copy's findings and its pages visible to readers, and unlocks the source. */
static void end_work(gputime_clock *clock, const struct observer *observer) {
  gputime_page best = model_page(&observer->model), page = best;
  if (clock->publisher.page.live) {
    page = clock->publisher.page;
    if (clock->publisher.unconfirmed) page.lease_ticks = 0;
    page.ns_per_cycle = best.ns_per_cycle;
    page.cycles_per_ns = best.cycles_per_ns;
  }
  pthread_mutex_lock(&clock->lock);
  clock->observer = *observer;
  clock->best = best;
  past_add(&clock->past, &best);
  clock->page = page;
  pthread_mutex_unlock(&clock->lock);
  pthread_mutex_unlock(&clock->source_lock);
}

uint64_t clock_turn(gputime_clock *clock) {
  struct observer observer = begin_work(clock);
  uint64_t due_ns = publisher_turn(&clock->publisher, &observer, clock->source);
  end_work(clock, &observer);
  return due_ns;
}

static bool start_following(gputime_clock *clock, gputime_error *error) {
  struct observer observer = begin_work(clock);
  bool started =
      publisher_start(&clock->publisher, &observer.model, clock->source, &clock->due_ns, error);
  if (!started) clock->publisher.page.live = NULL;
  end_work(clock, &observer);
  return started && (clock->source->simulated || clock_start_thread(clock, error));
}

gputime_clock *clock_open(struct source *source, const gputime_options *options,
                          gputime_error *error) {
  if (!source) return NULL;
  gputime_clock *clock = malloc(sizeof *clock);
  if (!clock) return source->close(source), fail_no_memory(error), NULL;
  *clock = (gputime_clock){.source_lock = PTHREAD_MUTEX_INITIALIZER,
                           .source = source,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
  clock_list(clock);
  struct observer observer = begin_work(clock);
  bool open = observer_calibrate(&observer, source, options ?: &(gputime_options){0}, error);
  end_work(clock, open ? &observer : &(struct observer){0});
  if (open && (!source->live || !clock->best.frequency_hz || start_following(clock, error)))
    return clock;
  gputime_close(clock);
  return NULL;
}

gputime_clock *gputime_open_sampler(gputime_sampler *sample, void *context, uint64_t reported_hz,
                                    const gputime_options *options, gputime_error *error) {
  if (!sample) return fail(error, GPUTIME_INVALID, "the sampler is a null pointer"), NULL;
  return clock_open(sampler_source(sample, context, reported_hz, error), options, error);
}

bool gputime_follow(gputime_clock *clock, void *live, gputime_writer *write, gputime_error *error) {
  if (!clock || !live || !write || (uintptr_t)live % 16)
    return fail(error, GPUTIME_INVALID, "give a clock, a writer and memory aligned to 16 bytes");
  struct observer observer = begin_work(clock);
  bool added = observer.model.frequency_hz && sampler_add_writer(clock->source, live, write);
  end_work(clock, &observer);
  return added ? start_following(clock, error)
               : fail(error, GPUTIME_INVALID,
                      "the clock must be a sampler's, have a rate, and not follow already");
}

gputime_clock *clock_open_device(struct device *device, const gputime_options *options,
                                 gputime_error *error) {
  bool follow = !options || !options->manual_sync;
  gputime_clock *clock = clock_open(device_source(device, follow, error), options, error);
  if (clock) clock->device = device;
  return device->clock = clock;
}

bool clock_reaches_device(const gputime_clock *clock, gputime_error *error) {
  return !clock->inherited || !clock->device ||
         fail(error, GPUTIME_INVALID, "the clock was opened before fork(); open another");
}

bool clock_share_device(gputime_clock *clock, struct device **device, gputime_error *error) {
  *device = NULL;
  return !clock->device || (clock_reaches_device(clock, error) &&
                            (*device = clock->device->backend->share(clock->device, error)));
}

void gputime_close(gputime_clock *clock) {
  if (!clock) return;
  clock_stop_thread(clock);
  clock_unlist(clock);
  if (clock_reaches_device(clock, NULL)) {
    /* The caller's kernels may go on reading the live block. So it is not freed, and gets a last
     * line that never expires. */
    struct source *source = clock->source;
    if (clock->publisher.page.live && !clock->inherited && (clock->embedded || !clock->device)) {
      publisher_finish(&clock->publisher, &clock->observer, source);
      source->live = NULL;
    }
    source->close(source);
    if (clock->embedded) embedded_close(clock->embedded);
  }
  free(clock);
}

bool gputime_sync(gputime_clock *clock, gputime_error *error) {
  if (!clock_reaches_device(clock, error)) return false;
  struct observer observer = begin_work(clock);
  bool synced = observer_sync(&observer, clock->source, SYNC_SHARP, error);
  end_work(clock, &observer);
  return synced;
}

void clock_best_page(gputime_clock *clock, gputime_page *page) {
  pthread_mutex_lock(&clock->lock);
  *page = clock->best;
  pthread_mutex_unlock(&clock->lock);
}

static uint64_t ticks_now(const gputime_clock *clock, const gputime_page *page) {
  return ticks_at(&page->monotonic, page->sync_ticks, source_now_ns(clock->source));
}

uint64_t clock_hold_ns(const gputime_clock *clock, const gputime_page *old,
                       const gputime_page *page) {
  if (!page->frequency_hz || !old->frequency_hz || old->error_ns == GPUTIME_UNKNOWN) return 0;
  uint64_t ticks = ticks_now(clock, page);
  uint64_t back_ns = gputime_saturating_sub(gputime_line_ns(&old->monotonic, ticks),
                                            gputime_line_ns(&page->monotonic, ticks));
  if (!back_ns || back_ns >= LONGEST_HOLD_NS + gputime_page_error_ns(old, ticks)) return 0;
  /* A quarter more in case the rates differ, and two steps so that the counter has surely moved
   * on. */
  return back_ns + back_ns / 4 + 2 * gputime_page_step_ns(page) + 2;
}

void gputime_get_page(gputime_clock *clock, gputime_page *page) {
  pthread_mutex_lock(&clock->lock);
  *page = clock->page;
  page->waits = clock->waits;
  uint64_t now_ns = source_now_ns(clock->source),
           hold_ns = clock_hold_ns(clock, &clock->handed_out, page);
  if (hold_ns && now_ns + hold_ns > clock->hold_until_ns) clock->hold_until_ns = now_ns + hold_ns;
  hold_ns = gputime_saturating_sub(clock->hold_until_ns, now_ns);
  clock->handed_out = page->live ? (gputime_page){0} : *page;
  pthread_mutex_unlock(&clock->lock);
  if (hold_ns) clock->source->sleep_ns(hold_ns);
}

uint64_t gputime_ticks_to_host_ns(gputime_clock *clock, uint64_t ticks) {
  pthread_mutex_lock(&clock->lock);
  uint64_t ns = past_ns(&clock->past, &clock->best, ticks);
  pthread_mutex_unlock(&clock->lock);
  return ns;
}

uint64_t gputime_host_ns_to_ticks(gputime_clock *clock, uint64_t ns) {
  pthread_mutex_lock(&clock->lock);
  uint64_t ticks = past_ticks(&clock->past, &clock->best, ns);
  pthread_mutex_unlock(&clock->lock);
  return ticks;
}

void gputime_get_info_sized(gputime_clock *clock, gputime_info *info, size_t size) {
  pthread_mutex_lock(&clock->lock);
  const struct model *model = &clock->observer.model;
  const gputime_page *page = &clock->page;
  gputime_info all = {.reported_hz = page->reported_hz,
                      .frequency_hz = page->frequency_hz,
                      .processor_hz = model->cycles_per_ns * 1e9,
                      .step_ns = gputime_page_step_ns(&clock->best),
                      .skew_ns = gputime_page_duration_ns(page, model->skew_ticks),
                      .error_ns = GPUTIME_UNKNOWN,
                      .sync_ns = clock->observer.sync_ns,
                      .read_cycles = page->tick_read_cycles};
  if (model->drift_known) {
    all.measured_hz = 1e9 / model->ns_per_tick;
    all.drift_ppm = (all.measured_hz / (double)page->frequency_hz - 1) * 1e6;
  }
  if (page->frequency_hz) {
    all.error_ns = gputime_page_error_ns(page, ticks_now(clock, &clock->best));
    all.offset_ns = (int64_t)(gputime_scale_apply(&page->raw.ns_per_tick, page->sync_ticks) -
                              gputime_line_ns(&page->realtime, page->sync_ticks));
  }
  pthread_mutex_unlock(&clock->lock);
  copy_sized(info, size, &all, sizeof all);
}
