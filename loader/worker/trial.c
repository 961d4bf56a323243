/* Launches one form of a benchmark, and reads its times from the record that it leaves. */
#include "trial.h"

#include <math.h>
#include <stdlib.h>

#include "events.h"
#include "jobs.h"

/* The size to assume for the cache, if the device does not give one. */
#define UNKNOWN_CACHE_BYTES (128 << 20)

/* The timing of a launch that gave none. Any loop that waits for a long enough time ends on it. */
static const struct timing ENDLESS = {INFINITY, INFINITY, NAN};

/* Fails the benchmark. */
static struct timing stop(struct trial *trial, const char *cause) {
  send_failure("%s", cause);
  trial->result.failures++;
  trial->stopped = true;
  return ENDLESS;
}

static void clear(struct module *module, uint64_t address, size_t size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  if (!device->backend->clear(device, (void *)address, size, &error))
    module_give_up(module, &error);
}

/* A cache does not always replace its oldest line, so this writes twice as much as it holds. */
void evict_caches(struct trial *trial) {
  struct module *module = &trial->program->module;
  size_t size = 2 * (module->runtime->device->cache_bytes ?: UNKNOWN_CACHE_BYTES);
  if (!module->eviction_buffer) module->eviction_buffer = module_allocate(module, NULL, size);
  clear(module, module->eviction_buffer, size);
}

/* Finds the earliest start and the latest stop over the record's slots. */
static struct timing timing_of(const gputime_bench_record *record, const gputime_page *page) {
  uint64_t inverted_start_ticks = 0, stop_ticks = 0, middle_ticks = 0;
  for (const gputime_bench_slot *slot = record->slots; slot < record->slots + GPUTIME_BENCH_SLOTS;
       slot++) {
    if (slot->inverted_start_ticks > inverted_start_ticks)
      inverted_start_ticks = slot->inverted_start_ticks;
    if (slot->stop_ticks > stop_ticks) stop_ticks = slot->stop_ticks;
    if (slot->middle_stop_ticks > middle_ticks) middle_ticks = slot->middle_stop_ticks;
  }
  bool middle_ended_last = middle_ticks >= stop_ticks;
  if (middle_ended_last) stop_ticks = middle_ticks;
  if (record->strayed || !inverted_start_ticks || !stop_ticks) return ENDLESS;
  gputime_elapsed first = record->first;
  bool counted = first.ns && first.cycles != GPUTIME_UNKNOWN;
  return (struct timing){(double)gputime_page_duration_ns(
                             page, gputime_saturating_sub(stop_ticks, ~inverted_start_ticks)),
                         (double)first.ns,
                         counted ? 1e9 * (double)first.cycles / (double)first.ns : NAN,
                         middle_ended_last};
}

struct timing run_form(struct trial *trial, enum gputime_bench_form form, uint32_t rounds) {
  if (trial->stopped) return ENDLESS;
  struct module *module = &trial->program->module;
  const gputime_page *page = &module->runtime->page;
  gputime_bench_record record;
  if (!trial->record) trial->record = module_allocate(module, NULL, sizeof record);
  clear(module, trial->record, sizeof record);

  uint64_t middle_blocks =
      gputime_saturating_sub(trial->launch.shape.blocks[0], 2ULL * GPUTIME_EDGE_BLOCKS);
  /* <gputime/abi/bench.h> lists these. The base is far back, as in run_grid(). */
  const uint64_t arguments[] = {trial->record, page->sync_ticks - (1ULL << 40), rounds, 0, form,
                                middle_blocks};
  struct launch launch = trial->launch;
  for (size_t i = 0; i < COUNT_OF(arguments); i++) launch.arguments[i] = arguments[i];
  char *kernel =
      text("%s%s", form >= GPUTIME_BENCH_PASS ? GPUTIME_PASS_PREFIX : GPUTIME_KERNEL_PREFIX,
           trial->kernel_id);
  gputime_error error;
  bool launched =
      run_grid(trial->program, kernel, launch, &trial->result, &(gputime_test_record){0}, &error);
  free(kernel);
  if (!launched) return stop(trial, error.message);
  if ((trial->stopped = trial->result.failures || trial->result.skips)) return ENDLESS;

  module_fetch(module, &record, trial->record, sizeof record);
  struct timing timing = timing_of(&record, page);
  if (isinf(timing.grid_ns) && form != GPUTIME_BENCH_FIRST)
    return stop(trial, "Each thread of a benchmark must run one BENCH_LOOP to its end");
  return timing;
}
