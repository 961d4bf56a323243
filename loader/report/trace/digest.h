/* Where the time in a trace went, and which spans never ended. Names and tracks are kept as JSON
 * strings, with their quotes. */
#ifndef GPUTIME_DIGEST_H
#define GPUTIME_DIGEST_H

#include "scan.h"
#include "util/table.h"

/* The events of one name on one track. For an event that is no span of ours, such as a kernel, its
 * category serves as the track. */
struct total {
  const char *track, *name;
  uint64_t count;
  /* The sum, the median and the 99th percentile of their lengths. */
  double total_ns, median_ns, p99_ns;
  double track_ns; /* The sum of its track's totals. */
};

/* A warp with spans that never ended. */
struct stall {
  const char *track;
  const char *spans;      /* A JSON array of their names, the outermost first. */
  const char *value;      /* The value of the innermost span that has one, or "". */
  uint64_t block, thread; /* Which warp it is: its block, and the thread that recorded. */
  int64_t ns;             /* How long it had been in the innermost. */
};

struct digest {
  LIST(struct total) totals; /* The largest track first, and in each the largest total. */
  LIST(struct stall) stalls; /* Those with the same track and spans lie together. */
  uint64_t dropped;          /* Spans that did not fit their buffer, and are not in the trace. */
  struct table strings;      /* Holds all the strings above. */
};

/* Reads the trace at `path`. Call free_digest() afterwards, even if it fails. */
bool digest_trace(struct digest *digest, const char *path, gputime_error *error);
void free_digest(struct digest *digest);

#endif
