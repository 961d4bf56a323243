/* The worker's end of the channel to its supervisor. */
#ifndef GPUTIME_WORKER_EVENTS_H
#define GPUTIME_WORKER_EVENTS_H

#include "event.h"

/* Call it first, in a new worker. */
void events_open(struct channel channel);

/* Any thread may send. Events wait in a buffer until events_flush(), so flush before anything that
 * may kill the process. event_send() takes the text as bytes, and event_say() formats it.
 * event_step() sends an EVENT_STEP. */
void event_send(struct event event, const void *text, size_t size);
__attribute__((format(printf, 2, 3))) void event_say(struct event event, const char *format, ...);
void event_step(enum step step, struct job job);
void events_flush(void);

/* Tells why the running job fails, for a cause that the device could not report itself. It takes a
 * printf format and its arguments. */
#define send_failure(...) event_say((struct event){.kind = EVENT_HOST_FAILURE}, __VA_ARGS__)

/* Asks for the next list of jobs, which the caller frees. An empty one ends the work. */
typedef LIST(struct job) job_list;
job_list wait_for_jobs(void);

/* Sends a last event and ends the worker, whatever the device is doing. */
_Noreturn void worker_end(enum event_kind kind, int status, const char *cause);

#endif
