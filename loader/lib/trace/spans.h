/* From a device's span buffer to records. */
#ifndef GPUTIME_SPANS_H
#define GPUTIME_SPANS_H

#include <gputime/trace.h>

#include "lib/device.h"

struct span_buffer {
  struct device *device; /* If it is NULL, the buffer and the names are in the host's memory. */
  void *at;
  size_t size;
  bool busy;   /* A kernel may be writing to it. */
  size_t used; /* read_spans() sets this. */
};

/* The page must have a rate. `now_ticks` is where open spans are cut off. Free the result with
 * gputime_free_spans(). */
gputime_spans *read_spans(struct span_buffer *buffer, const gputime_page *page, uint64_t now_ticks,
                          gputime_error *error);

/* Makes the buffer ready for another launch, once its spans are safe. */
bool empty_spans(const struct span_buffer *buffer, gputime_error *error);

#endif
