/* libgputime: the spans of your own kernels, as records or as a trace that Perfetto opens. See
 * docs/traces.md. Errors and thread safety are as in <gputime/host.h>.
 *
 * `buffer` and `size` are those that kernels gave to GPUTIME_TRACK_IN(). The names of the spans are
 * read from the device, so their modules must still be loaded. With a sampler's clock, the host
 * must be able to read the buffer and the names directly. */
#ifndef GPUTIME_TRACE_H
#define GPUTIME_TRACE_H

#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct gputime_trace_totals {
  uint64_t spans;   /* Spans and marks that were kept. */
  uint64_t dropped; /* Those that were lost, as their track or the buffer was full. */
  /* Tracks that may have lost more: full, or just opening, and not yet closed. */
  uint64_t unclosed;
  uint64_t error_ns; /* The most that a time can be from the host's CLOCK_MONOTONIC. */
  uint64_t step_ns;  /* The counter's step. Lengths are multiples of this. */
} gputime_trace_totals;

typedef enum gputime_record_kind {
  GPUTIME_RECORD_SPAN,
  GPUTIME_RECORD_OPEN, /* It has not ended. `end_ns` is when it was read, or its track closed. */
  GPUTIME_RECORD_MARK, /* An instant, so `end_ns` is `start_ns`. */
} gputime_record_kind;

/* One span or mark. */
typedef struct gputime_record {
  const char *name, *track;  /* The track's name is "" if it has none. */
  uint64_t start_ns, end_ns; /* On CLOCK_MONOTONIC. */
  int64_t value;             /* If `has_value`. */
  uint64_t block;            /* The block's number in the grid, with x running fastest. */
  uint32_t thread;           /* The recording thread's number in the block, counted likewise. */
  uint16_t sm, warp;         /* The hardware's numbers for the SM, and for the warp in it. */
  gputime_record_kind kind;
  bool has_value;
} gputime_record;

/* A track's records lie together, in the order in which they began. */
typedef struct gputime_spans {
  gputime_record *records; /* `totals.spans` of them. */
  gputime_trace_totals totals;
} gputime_spans;

/* Writes the buffer's spans to a file, which it replaces, and empties the buffer. Its kernels must
 * have ended. `totals` may be NULL. If it fails, the buffer is kept. */
bool gputime_write_trace(gputime_clock *clock, void *buffer, size_t size, const char *path,
                         gputime_trace_totals *totals, gputime_error *error);

/* Copies the buffer's spans to the host, and leaves the buffer as it is. It waits for no kernel, so
 * a watchdog can call it to see where one hangs. Returns NULL on failure. */
gputime_spans *gputime_read_spans(gputime_clock *clock, const void *buffer, size_t size,
                                  gputime_error *error);
/* Frees a result of gputime_read_spans(), with its names. NULL does nothing. */
void gputime_free_spans(gputime_spans *spans);

/* Writes records to a file, which it replaces, as plain JSON; a path that ends in .gz is refused.
 * The records may be changed ones, or the caller's own. Their names must not be NULL. */
bool gputime_save_spans(const gputime_spans *spans, const char *path, gputime_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
