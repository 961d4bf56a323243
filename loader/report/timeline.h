/* The trace of --trace. The supervisor keeps the file, so that it outlives any worker. */
#ifndef GPUTIME_TIMELINE_H
#define GPUTIME_TIMELINE_H

#include "event.h"
#include "worker/program.h"

/* Both do nothing if `path` is NULL, and die if it cannot be written or holds something other than
 * JSON. Open it before a worker. */
void timeline_open(const char *path);
void timeline_close(void);

bool timeline_is_open(void);

/* In the worker: sends the launch that has just ended, and its spans. */
bool timeline_add_launch(struct program *program, const char *kernel, const gputime_shape *shape,
                         gputime_error *error);

/* Returns true if the event was for the trace. */
bool timeline_takes(const struct event *event, const char *text);

/* `body_ns` is the device's own time for it, or GPUTIME_UNKNOWN. */
void timeline_add_test(const char *name, const char *verdict, uint64_t start_ns, uint64_t end_ns,
                       uint64_t body_ns);

#endif
