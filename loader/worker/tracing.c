/* Reads each launch's spans from the device, and sends them to the supervisor. */
#include "tracing.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "events.h"
#include "lib/now.h"
#include "lib/trace/names.h"
#include "lib/trace/spans.h"

/* The launch that is running. */
static struct {
  struct module *module; /* NULL if there is none. */
  const char *kernel;
  struct traced_launch launch;
} running;

static atomic_bool spans_wanted;

static void on_spans_signal(int number) { spans_wanted = number; }

void trace_launch(struct module *module, const char *kernel, const gputime_shape *shape,
                  uint64_t sent_ns) {
  if (!module->runtime->page.frequency_hz)
    worker_end(EVENT_ERROR, 0,
               "--trace needs a clock rate, and the driver gives none; drop --calibrate off");
  running.module = module;
  running.kernel = kernel;
  running.launch = (struct traced_launch){.start_ns = sent_ns, .shape = *shape};
  signal(SEND_SPANS_SIGNAL, on_spans_signal);
}

static char *pack_string(char *to, const char *string) { return stpcpy(to, string) + 1; }

/* Sends the spans in batches, as EVENT_SPANS describes. */
static void send_records(const gputime_spans *spans) {
  enum { BATCH_SIZE = 1 << 15 };
  char batch[BATCH_SIZE + sizeof(gputime_record) + 2 * (LONGEST_NAME + 1)], *end = batch;
  for (uint64_t i = 0; i < spans->totals.spans; i++) {
    const gputime_record *record = &spans->records[i];
    end =
        pack_string(pack_string(mempcpy(end, record, sizeof *record), record->name), record->track);
    if (end - batch < BATCH_SIZE && i + 1 < spans->totals.spans) continue;
    event_send((struct event){.kind = EVENT_SPANS}, batch, (size_t)(end - batch));
    end = batch;
  }
}

/* Sends the running launch's spans, and then the launch itself. It reads them through `device`.
 * `host_ns` is when the launch ended, or now if it has not. */
static bool send_launch(struct device *device, uint64_t host_ns, gputime_error *error) {
  struct runtime *runtime = running.module->runtime;
  struct traced_launch *launch = &running.launch;
  struct span_buffer buffer = {device, (void *)running.module->spans, GPUTIME_SPANS_SIZE,
                               launch->open};
  uint64_t ticks = gputime_host_ns_to_ticks(runtime->clock, host_ns);
  if (buffer.at) {
    gputime_spans *spans = read_spans(&buffer, &runtime->page, ticks, error);
    if (!spans) return false;
    send_records(spans);
    launch->totals = spans->totals;
    gputime_free_spans(spans);
    if (!launch->open && !empty_spans(&buffer, error)) return false;
  }
  uint64_t error_ns = gputime_page_error_ns(&runtime->page, ticks);
  if (error_ns > launch->totals.error_ns) launch->totals.error_ns = error_ns;
  launch->totals.step_ns = gputime_page_step_ns(&runtime->page);

  size_t size = sizeof *launch + strlen(running.kernel) + 1;
  char *bytes = need(malloc(size));
  pack_string(mempcpy(bytes, launch, sizeof *launch), running.kernel);
  event_send((struct event){.kind = EVENT_LAUNCH}, bytes, size);
  free(bytes);
  return true;
}

uint64_t trace_finished_launch(void) {
  gputime_error error;
  struct device *device = running.module->runtime->device;
  struct traced_launch *launch = &running.launch;
  uint64_t start_ns, end_ns;
  if (!device->backend->times(device, &start_ns, &end_ns, &error))
    module_give_up(running.module, &error);
  uint64_t back_ns = launch->end_ns = now_ns();
  if ((launch->stamped = start_ns != GPUTIME_UNKNOWN))
    launch->start_ns = start_ns, launch->end_ns = end_ns;
  if (!send_launch(device, back_ns, &error)) module_give_up(running.module, &error);
  running.module = NULL;
  signal(SEND_SPANS_SIGNAL, SIG_DFL);
  return back_ns;
}

/* The kernel still occupies the device's own queue, so this reads through a second handle. */
void trace_unfinished_launch(void) {
  if (!running.module) return;
  gputime_error error;
  struct device *device = running.module->runtime->device,
                *beside = device->backend->share(device, &error);
  running.launch.open = true;
  if (!beside || !send_launch(beside, running.launch.end_ns = now_ns(), &error))
    event_say((struct event){.kind = EVENT_NOTE}, "the last spans are lost: %s", error.message);
}

void send_spans_and_die_if_asked(void) {
  if (!spans_wanted) return;
  trace_unfinished_launch();
  events_flush();
  raise(SIGKILL);
}
