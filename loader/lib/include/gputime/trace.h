/* libgputime: the spans of your own kernels, as records or as a trace that Perfetto opens. See
 * docs/traces.md.
 *
 * A buffer is one that kernels gave to GPUTIME_TRACK_IN(). The names of its spans are read from the
 * device, so their modules must still be loaded. With a sampler's clock, the host must be able to
 * read the buffer and the names directly. */
#ifndef GPUTIME_TRACE_H
#define GPUTIME_TRACE_H

#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct gputime_trace_totals {
  uint64_t spans;    /* Spans and marks that were kept. */
  uint64_t dropped;  /* They did not fit. */
  uint64_t unclosed; /* Full tracks whose thread has not counted what it dropped. */
  uint64_t error_ns; /* The most that a time can be from the host's CLOCK_MONOTONIC. */
  uint64_t step_ns;  /* Lengths are multiples of this. */
} gputime_trace_totals;

typedef enum gputime_record_kind {
  GPUTIME_RECORD_SPAN,
  GPUTIME_RECORD_OPEN, /* It has not ended. `end_ns` is when it was read, or its track closed. */
  GPUTIME_RECORD_MARK, /* An instant, so `end_ns` is `start_ns`. */
} gputime_record_kind;

typedef struct gputime_record {
  const char *name, *track;  /* The track's name is "" if it has none. */
  uint64_t start_ns, end_ns; /* On CLOCK_MONOTONIC. */
  int64_t value;             /* If `has_value`. */
  uint64_t block;            /* Counted with x running fastest, as is... */
  uint32_t thread;           /* ...the thread within it that recorded. */
  uint16_t sm, warp;         /* The hardware's slot. */
  gputime_record_kind kind;
  bool has_value;
} gputime_record;

/* A track's records lie together, in the order in which they began. */
typedef struct gputime_spans {
  gputime_record *records; /* `totals.spans` of them. */
  gputime_trace_totals totals;
} gputime_spans;

/* Writes the buffer's spans to a new file, and empties the buffer. Its kernels must have ended.
 * `totals` may be NULL. If it fails, the buffer is kept. */
bool gputime_write_trace(gputime_clock *clock, void *buffer, size_t size, const char *path,
                         gputime_trace_totals *totals, gputime_error *error);

/* Copies the buffer's spans to the host, and leaves the buffer as it is. It waits for no kernel, so
 * a watchdog can call it to see where one hangs. Free the result, which is NULL after a failure. */
gputime_spans *gputime_read_spans(gputime_clock *clock, const void *buffer, size_t size,
                                  gputime_error *error);
void gputime_free_spans(gputime_spans *spans);

/* Writes records to a new file, as plain JSON. They may be the caller's own, or changed. */
bool gputime_save_spans(const gputime_spans *spans, const char *path, gputime_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
