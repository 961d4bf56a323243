#include "tracing.h"

#include <stdlib.h>

#include <gputime/abi/span.h>

#include "events.h"
#include "lib/now.h"
#include "lib/trace/spans.h"

static void send_event(void *unused, const char *bytes, size_t size) {
  (void)unused;
  event_send((struct event){.kind = EVENT_TRACE}, bytes, size);
}

uint64_t trace_launch(struct module *module, const char *kernel, const gputime_shape *shape,
                      uint64_t sent_ns) {
  gputime_error error;
  const struct trace_sink sink = {send_event, NULL};
  struct device *device = module->runtime->device;
  const gputime_page *page = &module->runtime->page;
  if (!page->frequency_hz)
    worker_end(EVENT_ERROR, 0,
               "--trace needs a clock rate, and the driver gives none; drop --calibrate off");
  uint64_t start_ns, end_ns;
  if (!device->backend->times(device, &start_ns, &end_ns, &error)) module_give_up(module, &error);
  uint64_t back_ns = now_ns();

  uint64_t now_ticks = gputime_host_ns_to_ticks(module->runtime->clock, back_ns);
  gputime_trace_totals totals = {.error_ns = gputime_page_error_ns(page, now_ticks),
                                 .step_ns = gputime_page_step_ns(page)};
  struct span_buffer spans = {device, (void *)module->spans, GPUTIME_SPANS_SIZE};
  if (spans.at &&
      !(trace_spans(sink, &spans, page, &totals, &error) && empty_spans(&spans, &error)))
    module_give_up(module, &error);
  event_send((struct event){.kind = EVENT_TRACED}, &totals, sizeof totals);

  bool stamped = start_ns != GPUTIME_UNKNOWN;
  char *arguments =
      text("\"blocks\":%lu,\"threads\":%lu,\"timed_by\":\"%s\",\"error_ns\":%lu,\"dropped\":%lu",
           gputime_volume(shape->blocks), gputime_volume(shape->threads),
           stamped ? "device" : "host", totals.error_ns, totals.dropped);
  trace_event(sink, LAUNCH_ROW, "launch", kernel, stamped ? start_ns : sent_ns,
              stamped ? end_ns : back_ns, arguments);
  free(arguments);
  return back_ns;
}
