/* Sleep, the environment, and what portable code asks about the system. */
#ifndef _UNISTD_H
#define _UNISTD_H

#include <sys/types.h>

/* Portable code tests these to choose a clock. */
#define _POSIX_VERSION 200809L
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_CLOCK_SELECTION 200809L

/* Linux's numbers. */
#define _SC_CLK_TCK 2
#define _SC_TIMERS 11
#define _SC_VERSION 29
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_CLOCK_SELECTION 137
#define _SC_CPUTIME 138
#define _SC_THREAD_CPUTIME 139
#define _SC_MONOTONIC_CLOCK 149

__BEGIN_DECLS
extern char **environ;

/* Neither ends early. If the counter's rate is unknown they fail at once, and set errno to
 * ENOTSUP. */
unsigned sleep(unsigned s);
int usleep(useconds_t us);
/* Knows only the names above. It counts one processor, as a program can start no threads. */
long sysconf(int name);
__END_DECLS

#endif
