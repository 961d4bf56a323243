/* What the command inherits from whoever started it, and how it is asked to stop. */
#ifndef GPUTIME_SIGNALS_H
#define GPUTIME_SIGNALS_H

#include <stdatomic.h>

/* Undoes what would make the command misbehave: blocked or ignored signals, a pending alarm, and
 * standard streams that are closed or do not block. Call it first. */
void reset_inheritance(void);

/* From here on SIGINT, SIGTERM, SIGHUP and SIGPIPE do not end the process. They set `interrupted`,
 * which is otherwise 0, to their number. */
void catch_interrupts(void);
extern atomic_int interrupted;

/* Ignores those signals. A worker does so because Ctrl-C reaches it too, and its supervisor must be
 * the one to stop it. */
void ignore_interrupts(void);

/* If a signal was caught, runs the hooks of before_untimely_end() and then lets that signal kill
 * the process. */
void honour_interrupt(void);

/* Flushes stdout. Dies if any of it could not be written, or of a signal that was caught. */
void finish_output(void);

#endif
