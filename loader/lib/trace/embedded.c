/* The calls of <gputime/trace.h>, for programs that launch their own kernels. */
#include <errno.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "json.h"
#include "lib/clock/clock.h"
#include "lib/now.h"
#include "spans.h"

/* Reads a buffer's spans. It leaves a device handle in `buffer`, which the caller must close even
 * after a failure. */
static gputime_spans *read_with_clock(gputime_clock *clock, struct span_buffer *buffer,
                                      gputime_error *error) {
  if (!clock || !buffer->at)
    return fail(error, GPUTIME_INVALID, "the clock or the buffer is a null pointer"), NULL;
  if (buffer->size < GPUTIME_CELL_SIZE || (uintptr_t)buffer->at % GPUTIME_CELL_SIZE)
    return fail(error, GPUTIME_INVALID,
                "a span buffer needs a size and an alignment of %d bytes or more",
                GPUTIME_CELL_SIZE),
           NULL;
  /* Sync now, so that the spans lie between two syncs and drift does not move them. If this fails,
   * the old page still holds, with its wider error bound. */
  gputime_sync(clock, NULL);
  gputime_page page;
  clock_best_page(clock, &page);
  if (!page.frequency_hz)
    return fail(error, GPUTIME_INVALID,
                "the clock's rate is unknown; open it without trust_reported_hz"),
           NULL;

  uint64_t now_ticks = gputime_host_ns_to_ticks(clock, now_ns());
  if (!clock_share_device(clock, &buffer->device, error)) return NULL;
  return read_spans(buffer, &page, now_ticks, error);
}

static void close_device(const struct span_buffer *buffer) {
  if (buffer->device) buffer->device->backend->close(buffer->device);
}

gputime_spans *gputime_read_spans(gputime_clock *clock, const void *buffer, size_t size,
                                  gputime_error *error) {
  struct span_buffer running = {.at = (void *)buffer, .size = size, .busy = true};
  gputime_spans *spans = read_with_clock(clock, &running, error);
  close_device(&running);
  return spans;
}

bool gputime_save_spans(const gputime_spans *spans, const char *path, gputime_error *error) {
  if (!spans || !path)
    return fail(error, GPUTIME_INVALID, "the spans or the path is a null pointer");
  if (!strcmp(strrchr(path, '.') ?: "", ".gz"))
    return fail(error, GPUTIME_INVALID, "%s: the library does not compress; drop the .gz", path);
  FILE *file = fopen(path, "we");
  if (!file) return fail(error, GPUTIME_FAILED, "%s: %s", path, strerror(errno));

  uint64_t count = spans->totals.spans, start_ns = count ? GPUTIME_UNKNOWN : now_ns();
  for (uint64_t i = 0; i < count; i++)
    if (spans->records[i].start_ns < start_ns) start_ns = spans->records[i].start_ns;
  struct trace trace;
  trace_start(&trace, file, start_ns);
  bool ok = true;
  for (uint64_t i = 0; ok && i < count; i++) ok = trace_record(&trace, &spans->records[i]);
  trace_finish(&trace, &spans->totals);
  ok &= !ferror(file);
  return (!fclose(file) && ok) || fail(error, GPUTIME_FAILED, "%s: %s", path, strerror(errno));
}

bool gputime_write_trace(gputime_clock *clock, void *buffer, size_t size, const char *path,
                         gputime_trace_totals *totals, gputime_error *error) {
  struct span_buffer ended = {.at = buffer, .size = size};
  gputime_spans *spans = read_with_clock(clock, &ended, error);
  bool ok = spans && gputime_save_spans(spans, path, error) && empty_spans(&ended, error);
  close_device(&ended);
  if (ok && totals) *totals = spans->totals;
  gputime_free_spans(spans);
  return ok;
}
