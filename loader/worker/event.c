#include "event.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"
#include "util/util.h"

static FILE *events;

void events_open(int pipe_fd) { events = need(fdopen(pipe_fd, "wb")); }

void event_send(struct event event, const char *text, size_t size) {
  event.size = size;
  event.sent_ns = now_ns();
  flockfile(events);
  fwrite(&event, sizeof event, 1, events);
  if (size) fwrite(text, 1, size, events);
  funlockfile(events);
}

void event_say(struct event event, const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  event_send(event, need(size < 0 ? NULL : text), (size_t)size);
  free(text);
}

void events_flush(void) { fflush(events); }

void worker_end(enum event_kind kind, int status, const char *cause) {
  flockfile(events); /* For good: nothing follows the last event. */
  event_send((struct event){.kind = kind, .status = status}, cause, strlen(cause));
  events_flush();
  fflush(stdout); /* A driver's own printf writes here. */
  _exit(0);
}
