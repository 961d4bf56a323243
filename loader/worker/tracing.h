/* The worker's part in --trace. The supervisor keeps the file, so that it outlives any worker. */
#ifndef GPUTIME_TRACING_H
#define GPUTIME_TRACING_H

#include "module.h"

/* Sends the stamped launch that began at `sent_ns` and has just ended, and its spans. Returns the
 * host's time at that end. */
uint64_t trace_launch(struct module *module, const char *kernel, const gputime_shape *shape,
                      uint64_t sent_ns);

#endif
