/* libgputime: the spans of your own kernels, as a trace that Perfetto opens. See docs/profiling.md.
 */
#ifndef GPUTIME_TRACE_H
#define GPUTIME_TRACE_H

#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct gputime_trace_totals {
  uint64_t spans;    /* Written. */
  uint64_t dropped;  /* They did not fit. */
  uint64_t unclosed; /* Full tracks whose thread left without counting what it dropped. */
  uint64_t error_ns; /* The most that a time can be from the host's CLOCK_MONOTONIC. */
  uint64_t step_ns;  /* Lengths are multiples of this. */
} gputime_trace_totals;

/* Writes the spans in a buffer of GPUTIME_TRACK_IN() to a new file, and empties the buffer. Its
 * kernels must have ended, and their modules still be loaded. With a sampler's clock, the host must
 * be able to read it, and the names, directly. `totals` may be NULL. */
bool gputime_write_trace(gputime_clock *clock, void *buffer, size_t size, const char *path,
                         gputime_trace_totals *totals, gputime_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
