/* From a device's span buffer to events. */
#ifndef GPUTIME_SPANS_H
#define GPUTIME_SPANS_H

#include "json.h"
#include "lib/device.h"

struct span_buffer {
  struct device *device; /* If it is NULL, the buffer and the names are in the host's memory. */
  void *at;
  size_t size, used; /* trace_spans() sets the second. */
};

/* Writes the spans in the buffer, and adds them to `totals`. The page must have a rate. */
bool trace_spans(struct trace_sink sink, struct span_buffer *buffer, const gputime_page *page,
                 gputime_trace_totals *totals, gputime_error *error);

/* Makes the buffer ready for another launch, once its spans are safely written. */
bool empty_spans(const struct span_buffer *buffer, gputime_error *error);

#endif
