#include "runtime.h"

#include <stdlib.h>
#include <unistd.h>

#include "event.h"
#include "lib/clock/source.h"
#include "lib/now.h"

/* Sync again when the bound has grown by this much, but spend at most about 2% of the time so. */
#define ERROR_GROWTH_NS (2 * US)
#define SYNC_INTERVAL_NS (20 * MS)

const struct backend *const BACKENDS[] = {&cuda_backend, &hsa_backend, &cpu_backend};

static int ordinal_of(const struct device_choice *choice, int count) {
  if (choice->from_scheduler && choice->backend == &cpu_backend) return 0;
  return choice->wrap_ordinal && count ? choice->ordinal % count : choice->ordinal;
}

struct device *open_chosen_device(const struct device_choice *choice, gputime_error *error) {
  const struct backend *backend = choice->backend;
  int count = 0, ordinal = choice->ordinal;
  struct device *device = NULL;
  if (backend->count(&count, error)) {
    ordinal = ordinal_of(choice, count);
    if (ordinal < count)
      device = backend->open(ordinal, error);
    else
      fail(error, GPUTIME_NO_DEVICE, "no such device, of %d; `gputime info` lists them", count);
  }
  if (!device) fail(error, error->status, "%s:%d: %s", backend->name, ordinal, error->message);
  return device;
}

bool check_shape(const struct device *device, const gputime_shape *shape, gputime_error *error) {
  for (int i = 0; i < 6; i++) {
    uint32_t asked = (i < 3 ? shape->blocks : shape->threads)[i % 3];
    uint32_t most = (i < 3 ? device->limits.blocks : device->limits.threads)[i % 3];
    if (asked > most)
      return fail(error, GPUTIME_INVALID,
                  "--%s-%c %u is more than this device allows; ask for at most %u",
                  i < 3 ? "blocks" : "threads", 'x' + i % 3, asked, most);
  }
  uint64_t threads = gputime_volume(shape->threads);
  if (threads > device->max_block_threads)
    return fail(error, GPUTIME_INVALID,
                "--threads makes %lu in a block, more than this device allows; ask for at most %u",
                threads, device->max_block_threads);
  return gputime_volume(shape->blocks) <= (1ULL << 40) / threads ||
         fail(error, GPUTIME_INVALID, "--blocks makes more than 2^40 threads; ask for fewer");
}

static void note_rate(const gputime_page *page) {
  struct event event = {.kind = EVENT_NOTE};
  if (page->frequency_hz == page->reported_hz) return;
  if (page->reported_hz)
    event_say(event, "the driver reports a clock rate of %lu Hz; using the measured %lu Hz",
              page->reported_hz, page->frequency_hz);
  else
    event_say(event, "the driver reports no clock rate; using the measured %lu Hz",
              page->frequency_hz);
}

char **copy_environment(void) {
  static LIST(char *) copy;
  for (char **entry = environ; *entry; entry++) PUSH(copy, *entry);
  PUSH(copy, NULL);
  return copy.at;
}

void runtime_open(struct runtime *runtime, const struct device_choice *choice) {
  if (choice->backend->quick_start_variable)
    setenv(choice->backend->quick_start_variable, "1", false);
  gputime_error error;
  struct device *device = runtime->device = open_chosen_device(choice, &error);
  if (!device || !check_shape(device, &choice->shape, &error) ||
      !(runtime->clock = clock_open_device(device, &choice->clock, &error)) ||
      !mailbox_open(&runtime->mailbox, device, &error))
    worker_end(EVENT_ERROR, 0, error.message);
  gputime_get_page(runtime->clock, &runtime->page);
  runtime->synced_ns = now_ns();

  int count = 1;
  if (choice->wrap_ordinal) device->backend->count(&count, NULL);
  event_say((struct event){.kind = EVENT_DEVICE}, "%s:%d, %s (%s)", device->backend->name,
            ordinal_of(choice, count), device->name, device->target);
  note_rate(&runtime->page);
  events_flush();
}

void runtime_finish(struct runtime *runtime, int status) {
  mailbox_close(&runtime->mailbox, runtime->device);
  gputime_close(runtime->clock);
  runtime->device->backend->close(runtime->device);
  worker_end(EVENT_FINISHED, status, "");
}

bool runtime_wants_sync(const struct runtime *runtime) {
  const gputime_page *page = &runtime->page;
  uint64_t age_ns = now_ns() - runtime->synced_ns;
  return age_ns > SYNC_INTERVAL_NS &&
         gputime_scale_saturate(&page->error_ns_per_tick,
                                gputime_scale_saturate(&page->ticks_per_ns, age_ns)) >
             ERROR_GROWTH_NS;
}

void runtime_sync(struct runtime *runtime) {
  gputime_error error;
  bool ok = gputime_sync(runtime->clock, &error);
  /* The old page still holds. Only let the probe leave the queue. */
  while (!ok && error.status == GPUTIME_BUSY)
    ok = runtime->device->backend->wait(runtime->device, SECOND, &error);
  if (!ok) worker_end(EVENT_ERROR, 0, error.message);
  gputime_get_page(runtime->clock, &runtime->page);
  runtime->synced_ns = now_ns();
}
