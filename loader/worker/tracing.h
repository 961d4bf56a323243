/* The worker's part in --trace. The supervisor keeps the file, so that it outlives any worker. */
#ifndef GPUTIME_TRACING_H
#define GPUTIME_TRACING_H

#include "module.h"

/* Follows a stamped launch that began at `sent_ns`. The arguments must last until it has been sent.
 */
void trace_launch(struct module *module, const char *kernel, const gputime_shape *shape,
                  uint64_t sent_ns);

/* Sends that launch, which has just ended, and its spans. Returns the host's time at that end. */
uint64_t trace_finished_launch(void);

/* Sends it as far as it has got, before the worker ends. With no launch, it does nothing. */
void trace_unfinished_launch(void);

/* If LAST_CALL came during the launch, does the same and dies. */
void honour_last_call(void);

#endif
