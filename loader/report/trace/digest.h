/* What a trace says of where the time went. Names and tracks are JSON strings, with their quotes.
 */
#ifndef GPUTIME_DIGEST_H
#define GPUTIME_DIGEST_H

#include "scan.h"
#include "util/table.h"

/* The spans of one name on one track. The track of any other event is its category. */
struct total {
  const char *track, *name;
  uint64_t count;
  double total_ns, median_ns, p99_ns;
  double track_ns; /* The sum of its track's totals. */
};

/* A warp with spans that never ended. */
struct stall {
  const char *track;
  const char *spans; /* A JSON array of their names, the outermost first. */
  const char *value; /* That of the innermost that has one, or "". */
  uint64_t block, thread;
  int64_t ns; /* How long it had been in the innermost. */
};

struct digest {
  LIST(struct total) totals; /* The largest track first, and in each the largest total. */
  LIST(struct stall) stalls; /* Those with the same track and spans lie together. */
  uint64_t dropped;
  struct table strings;
};

bool digest_trace(struct digest *digest, const char *path, gputime_error *error);
void free_digest(struct digest *digest);

#endif
