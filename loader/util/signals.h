/* What the command inherits from whoever started it, and how it is asked to stop. */
#ifndef GPUTIME_SIGNALS_H
#define GPUTIME_SIGNALS_H

#include <stdatomic.h>

/* Undoes what would make the command misbehave: blocked or ignored signals, a pending alarm, and
 * standard streams that are closed or do not block. Call it first. */
void reset_inheritance(void);

/* From here on SIGINT, SIGTERM, SIGHUP and SIGPIPE only put their number in `interrupted`. */
void catch_interrupts(void);
extern atomic_int interrupted;

/* For a worker, which its supervisor stops. */
void ignore_interrupts(void);

/* Dies of the signal that was caught, if one was. */
void honour_interrupt(void);

/* Flushes stdout. Dies if any of it could not be written, or of a signal that was caught. */
void finish_output(void);

#endif
