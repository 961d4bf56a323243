/* sched_yield(), for spin-waits. It always returns 0. */
#ifndef _SCHED_H
#define _SCHED_H

#include <time.h>

__BEGIN_DECLS
int sched_yield(void);
__END_DECLS

#endif
