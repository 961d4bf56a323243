/* times(), for programs that time themselves with it. */
#ifndef _SYS_TIMES_H
#define _SYS_TIMES_H

#include <sys/types.h>

struct tms {
  clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;
};

__BEGIN_DECLS
/* Gives clock() as the result and as the user time, in hundredths of a second. The rest is 0. It
 * returns -1 and sets errno to ENOTSUP if the counter's rate is unknown. */
clock_t times(struct tms *spent);
__END_DECLS

#endif
