/* From a device's span buffer to records. */
#ifndef GPUTIME_SPANS_H
#define GPUTIME_SPANS_H

#include <gputime/trace.h>

#include "lib/device.h"

struct span_buffer {
  struct device *device; /* If it is NULL, the buffer and the names are in the host's memory. */
  void *at;              /* Its address there, and its size in bytes. */
  size_t size;
  bool busy;   /* A kernel may be writing to it. */
  size_t used; /* How many bytes tracks have taken. read_spans() sets this. */
};

/* Reads the buffer, and converts its times by `page`, which must have a rate. Spans that are still
 * open end at `now_ticks`. Free the result with gputime_free_spans(); it is NULL on failure. */
gputime_spans *read_spans(struct span_buffer *buffer, const gputime_page *page, uint64_t now_ticks,
                          gputime_error *error);

/* Zeroes the buffer's first `used` bytes, which makes it ready for another launch. */
bool empty_spans(const struct span_buffer *buffer, gputime_error *error);

#endif
