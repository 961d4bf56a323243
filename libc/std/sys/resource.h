/* getrusage(), for programs that time themselves with it. */
#ifndef _SYS_RESOURCE_H
#define _SYS_RESOURCE_H

#include <sys/time.h>

#define RUSAGE_SELF 0

/* POSIX's members. Linux's counts of memory and page faults have no meaning on a GPU. */
struct rusage {
  struct timeval ru_utime, ru_stime;
};

__BEGIN_DECLS
/* Gives clock() as the user time, and no system time. It returns -1 and sets errno to EINVAL unless
 * `who` is RUSAGE_SELF, or to ENOTSUP if the counter's rate is unknown. */
int getrusage(int who, struct rusage *usage);
__END_DECLS

#endif
