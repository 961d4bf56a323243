/* The trace file of --trace. */
#ifndef GPUTIME_TIMELINE_H
#define GPUTIME_TIMELINE_H

#include "supervisor/blame.h"

/* Both do nothing if `path` is NULL, and die if it cannot be written or holds something other than
 * an older trace. One that is already open stays so. */
void timeline_open(const char *path);
void timeline_close(void);

/* Takes EVENT_SPANS and EVENT_LAUNCH, and passes over the rest. */
void timeline_add_event(const struct event *event, const char *text);

/* The same for a run of tests, each of which it adds too. */
listener timeline_hear;

#endif
