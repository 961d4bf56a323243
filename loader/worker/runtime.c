/* Opens a worker's device and its clock. The scout, which only looks at the devices, is here
 * too. */
#include "runtime.h"

#include <stdlib.h>
#include <unistd.h>

#include "events.h"
#include "lib/clock/clock.h"
#include "lib/now.h"
#include "worker.h"

/* How often to measure the processor clock, whose speed follows the load. */
#define SPEED_REFRESH_NS (100 * MS)

/* How often to try a GPU that admits one process at a time, and when to say that we are waiting. */
#define RETRY_NS (20 * MS)
#define QUIET_RETRIES 150

const struct backend *const BACKENDS[] = {&cuda_backend, &hsa_backend, &cpu_backend};

struct device *open_chosen_device(const struct device_choice *choice, gputime_error *error) {
  const struct backend *backend = choice->backend;
  int count = 0;
  struct device *device = NULL;
  if (backend->count(&count, error)) {
    if (choice->ordinal < count)
      device = backend->open(choice->ordinal, error);
    else
      fail(error, GPUTIME_NO_DEVICE, "no such device, of %d; `gputime info` lists them", count);
  }
  if (!device)
    fail(error, error->status, "%s:%d: %s", backend->name, choice->ordinal, error->message);
  return device;
}

void work_as_scout(const struct assignment *assignment, struct channel channel) {
  events_open(channel);
  struct device_choice choice = assignment->device;
  gputime_error error;
  int count = 0;
  for (size_t i = 0; i < COUNT_OF(BACKENDS); i++) {
    if (choice.backend && choice.backend != BACKENDS[i]) continue;
    /* A driver that is installed but broken is chosen too, so that the user sees its error and the
     * tests do not quietly run elsewhere. */
    if (BACKENDS[i]->count(&count, &error) ? count > 0 : error.status != GPUTIME_NO_DEVICE)
      choice.backend = BACKENDS[i];
  }
  if (!choice.backend) worker_end(EVENT_ERROR, 0, error.message);
  struct device *device = open_chosen_device(&choice, &error);
  worker_end(device ? EVENT_FINISHED : EVENT_ERROR, count, device ? device->target : error.message);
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

/* Tells the user if the clock's rate is not the one that the driver reports. */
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

/* A compute-exclusive GPU is busy for as long as another process has it. */
static gputime_clock *open_clock_when_free(struct device *device, const gputime_options *options,
                                           gputime_error *error) {
  for (int tries = 1;; tries++) {
    gputime_clock *clock = clock_open_device(device, options, error);
    if (clock || error->status != GPUTIME_BUSY) return clock;
    if (tries == QUIET_RETRIES) {
      event_say((struct event){.kind = EVENT_NOTE}, "waiting for the GPU: %s", error->message);
      events_flush();
    }
    sleep_ns(RETRY_NS);
  }
}

void runtime_open(struct runtime *runtime, const struct assignment *assignment,
                  struct channel channel) {
  const struct device_choice *choice = &assignment->device;
  events_open(channel);
  runtime->traced = assignment->traced;
  runtime->heap_size = assignment->device.heap_size;
  runtime->stack_size = assignment->device.stack_size;
  for (char **entry = environ; *entry; entry++) PUSH(runtime->environment, *entry);
  PUSH(runtime->environment, NULL);
  if (choice->backend->quick_start_variable)
    setenv(choice->backend->quick_start_variable, "1", false);

  gputime_error error;
  struct device *device = runtime->device = open_chosen_device(choice, &error);
  if (!device || !check_shape(device, &choice->shape, &error) ||
      !(runtime->clock = open_clock_when_free(device, &choice->clock, &error)) ||
      !mailbox_open(&runtime->mailbox, device, &error))
    worker_end(EVENT_ERROR, 0, error.message);
  clock_best_page(runtime->clock, &runtime->page);
  runtime->speed_measured_ns = now_ns();

  event_say((struct event){.kind = EVENT_DEVICE}, "%s:%d, %s (%s)", device->backend->name,
            choice->ordinal, device->name, device->target);
  note_rate(&runtime->page);
  events_flush();
}

void runtime_finish(struct runtime *runtime, int status) {
  mailbox_close(&runtime->mailbox, runtime->device);
  gputime_close(runtime->clock);
  runtime->device->backend->close(runtime->device);
  worker_end(EVENT_FINISHED, status, "");
}

void runtime_refresh_speed(struct runtime *runtime) {
  if (now_ns() - runtime->speed_measured_ns < SPEED_REFRESH_NS) return;
  gputime_sync(runtime->clock, NULL); /* If it fails, the old speed will do. */
  runtime->speed_measured_ns = now_ns();
}
