/* Starting a worker, following its events, and stopping it. */
#ifndef GPUTIME_SUPERVISOR_H
#define GPUTIME_SUPERVISOR_H

#include "event.h"

/* `text` has a zero after it, and lasts only for the call. */
typedef void event_handler(void *context, const struct event *event, const char *text);

/* Runs `work`, which ends with worker_end(), in a new process, and returns once that is gone.
 * `handle` gets each event, with output joined into whole lines. Each step of the program or of a
 * test may take `timeout_ns`, where 0 is for ever. */
void supervise(void (*work)(void *context), event_handler *handle, void *context,
               uint64_t timeout_ns);

/* Writes an EVENT_OUTPUT to the stream that it was meant for. */
void print_output(const struct event *event, const char *text);

/* From here on SIGINT, SIGTERM, SIGHUP and SIGPIPE only set `interrupted`. */
void catch_interrupts(void);
extern volatile int interrupted;

/* Dies of the signal that was caught, if one was. */
void honour_interrupt(void);

#endif
