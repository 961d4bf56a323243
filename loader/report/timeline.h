/* The trace file of --trace. */
#ifndef GPUTIME_TIMELINE_H
#define GPUTIME_TIMELINE_H

#include "supervisor/blame.h"

/* Starts the trace. Does nothing if `path` is NULL, or if a trace is already open. Dies if the file
 * cannot be written, or holds something other than an older trace. */
void timeline_open(const char *path);

/* Finishes the trace, if one is open, and notes any spans that were lost or never ended. */
void timeline_close(void);

/* Adds an EVENT_SPANS or an EVENT_LAUNCH to the open trace, and ignores other events. */
void timeline_add_event(const struct event *event, const char *text);

/* Does the same with the news of a run of tests, and adds each test too. */
listener timeline_hear;

#endif
