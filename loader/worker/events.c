/* Writes events to the supervisor, and reads its lists of jobs. */
#include "events.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"

static FILE *events, *jobs;

void events_open(struct channel channel) {
  events = need(fdopen(channel.events_fd, "wb"));
  jobs = need(fdopen(channel.jobs_fd, "rb"));
}

void event_send(struct event event, const void *text, size_t size) {
  event.size = size;
  event.sent_ns = now_ns();
  flockfile(events);
  fwrite(&event, sizeof event, 1, events);
  if (size) fwrite(text, 1, size, events);
  funlockfile(events);
}

void event_say(struct event event, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = vtext(format, arguments);
  va_end(arguments);
  event_send(event, text, strlen(text));
  free(text);
}

void event_step(enum step step, struct job job) {
  event_send((struct event){.kind = EVENT_STEP, .step = step, .job = job}, "", 0);
}

void events_flush(void) { fflush(events); }

job_list wait_for_jobs(void) {
  event_step(STEP_WAITING, (struct job){0});
  events_flush();
  job_list list = {0};
  if (fread(&list.count, sizeof list.count, 1, jobs) && list.count) {
    list.at = need(calloc(list.count, sizeof *list.at));
    list.count = fread(list.at, sizeof *list.at, list.count, jobs);
  }
  event_step(STEP_TIDYING, (struct job){0});
  events_flush();
  return list;
}

void worker_end(enum event_kind kind, int status, const char *cause) {
  flockfile(events); /* Never unlocked, so that no other thread can send after the last event. */
  fflush(stdout);    /* A driver's own printf writes here. */
  event_send((struct event){.kind = kind, .status = status}, cause, strlen(cause));
  events_flush();
  _exit(0);
}
