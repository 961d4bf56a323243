/* What the library and the start-up code share. */
#ifndef GPUTIME_INTERNAL_H
#define GPUTIME_INTERNAL_H

#include <stdint.h>

/* The counter when the program began, from which clock() counts. */
extern uint64_t __gputime_begin_ticks;

typedef void (*callback)(void);

/* As atexit, for a handler that takes an argument. */
int __gputime_destroy_at_exit(void (*destroy)(void *), void *object);

/* Calls the atexit handlers and then the destructors: last first, and each once. */
void __gputime_run_exit_handlers(void);

#endif
