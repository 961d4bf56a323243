/* The embedders' call. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "lib/clock/clock.h"
#include "spans.h"

bool gputime_write_trace(gputime_clock *clock, void *buffer, size_t size, const char *path,
                         gputime_trace_totals *totals, gputime_error *error) {
  if (!clock || !buffer || !path)
    return fail(error, GPUTIME_INVALID, "the clock, the buffer or the path is a null pointer");
  if (size < GPUTIME_CELL_SIZE || (uintptr_t)buffer % GPUTIME_CELL_SIZE)
    return fail(error, GPUTIME_INVALID,
                "a span buffer needs a size and an alignment of %d bytes or more",
                GPUTIME_CELL_SIZE);
  gputime_page page;
  clock_best_page(clock, &page);
  if (!page.frequency_hz)
    return fail(error, GPUTIME_INVALID,
                "the clock's rate is unknown; open it without trust_reported_hz");

  struct trace_sink sink = {trace_to_file, fopen(path, "we")};
  if (!sink.context) return fail(error, GPUTIME_FAILED, "%s: %s", path, strerror(errno));
  gputime_trace_totals found = {.step_ns = gputime_page_step_ns(&page)};
  trace_start(sink);
  struct span_buffer spans = {NULL, buffer, size};
  bool ok = clock_share_device(clock, &spans.device, error) &&
            trace_spans(sink, &spans, &page, &found, error);
  trace_finish(sink, &found);
  bool failed = ferror(sink.context);
  if ((fclose(sink.context) || failed) && ok)
    ok = fail(error, GPUTIME_FAILED, "%s: %s", path, strerror(errno));
  ok = ok && empty_spans(&spans, error);
  if (spans.device) spans.device->backend->close(spans.device);
  if (ok && totals) *totals = found;
  return ok;
}
