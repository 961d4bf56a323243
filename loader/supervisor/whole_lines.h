/* Joins what each thread prints into whole lines, so that no thread breaks into another's. */
#ifndef GPUTIME_WHOLE_LINES_H
#define GPUTIME_WHOLE_LINES_H

#include "event.h"

/* `text` has a zero after it, unless it is output. It lasts only for the call. */
typedef void event_handler(void *context, const struct event *event, const char *text);

struct lines {
  event_handler *handle; /* Gets EVENT_OUTPUT. */
  void *context;
  void *unfinished; /* A search tree, by thread and stream. */
};

/* Takes EVENT_OUTPUT and EVENT_FLUSH. */
void lines_add(struct lines *lines, const struct event *event, const char *text);

/* Passes on every unfinished line. */
void lines_flush(struct lines *lines);

#endif
