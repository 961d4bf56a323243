/* A thread that reads a worker's events as fast as they come, and keeps its time limits. Whoever
 * prints those events may be held up by a slow reader; the worker and its clock are not. */
#ifndef GPUTIME_WATCH_H
#define GPUTIME_WATCH_H

#include <sys/types.h>

#include "event.h"

/* Some whole events, one after another, and a spare byte for the zero that ends a text. */
struct parcel {
  struct parcel *next;
  size_t offset, size; /* In the stream. */
  bool is_late;        /* It came after a timeout, so only its output and its trace count. */
  bool is_surplus;     /* It is from early in a timed-out step's backlog: drop its output. */
  char bytes[];
};

/* How long a step may take, given the limit for a test or a program. 0 is for ever in both. */
uint64_t step_limit_ns(enum step step, uint64_t timeout_ns);

struct watch;

/* Kills the worker if a step outlasts its limit, or on an interrupt. */
struct watch *watch_start(pid_t worker, int events_fd, uint64_t timeout_ns, bool traced);

/* Waits for the next parcel, which the caller frees. Returns NULL after the last. */
struct parcel *watch_next(struct watch *watch);

struct watch_end {
  bool timed_out;
  uint64_t ns; /* When the worker stopped, or was stopped. */
};

/* Call it after the last parcel. It frees the watch. */
struct watch_end watch_finish(struct watch *watch);

#endif
