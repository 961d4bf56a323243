/* The worker's part in --trace. The supervisor keeps the file, so that it outlives any worker. */
#ifndef GPUTIME_TRACING_H
#define GPUTIME_TRACING_H

#include "module.h"

/* Notes that a launch with `stamped` set began at `sent_ns`. The module and the kernel's name must
 * last until one of the next two functions has been called. */
void trace_launch(struct module *module, const char *kernel, const gputime_shape *shape,
                  uint64_t sent_ns);

/* Sends that launch, which has just ended, and its spans. Returns the host's time at that end. */
uint64_t trace_finished_launch(void);

/* Sends that launch while it still runs, with the spans that it has so far. Call it only when the
 * worker is about to end. With no launch running, it does nothing. */
void trace_unfinished_launch(void);

/* If SEND_SPANS_SIGNAL has come during the launch, does the same and kills the worker. */
void send_spans_and_die_if_asked(void);

#endif
