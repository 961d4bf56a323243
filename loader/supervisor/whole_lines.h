/* Joins what each thread prints into whole lines, so that no thread breaks into another's. */
#ifndef GPUTIME_WHOLE_LINES_H
#define GPUTIME_WHOLE_LINES_H

#include "event.h"

/* Receives an event and its text, which lasts only for the call. A zero follows the text, except
 * that of EVENT_OUTPUT. */
typedef void event_handler(void *context, const struct event *event, const char *text);

/* Set the first two fields, and leave the last zero. */
struct lines {
  event_handler *handle; /* Gets EVENT_OUTPUT. */
  void *context;         /* For `handle`. */
  void *unfinished;      /* A tsearch() tree of unfinished lines, by thread and stream. */
};

/* Takes an EVENT_OUTPUT, and passes on each line that it completes. An EVENT_FLUSH passes on its
 * thread's unfinished line. */
void lines_add(struct lines *lines, const struct event *event, const char *text);

/* Passes on every unfinished line. */
void lines_flush(struct lines *lines);

#endif
