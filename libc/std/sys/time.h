/* gettimeofday(), and arithmetic on its results. */
#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <time.h>

struct timeval {
  time_t tv_sec;
  suseconds_t tv_usec;
};

struct timezone {
  int tz_minuteswest, tz_dsttime;
};

__BEGIN_DECLS
/* The host's CLOCK_REALTIME. It returns -1 and sets errno to ENOTSUP if the time is unknown. `zone`
 * gets zeros, and either pointer may be null. */
int gettimeofday(struct timeval *__restrict now, void *__restrict zone);
__END_DECLS

static __inline void __timer_set(struct timeval *result, time_t s, suseconds_t us) {
  int carry = (us >= 1000000) - (us < 0);
  result->tv_sec = s + carry;
  result->tv_usec = us - carry * 1000000L;
}

#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timerclear(t) __timer_set(t, 0, 0)
#define timeradd(a, b, sum) __timer_set(sum, (a)->tv_sec + (b)->tv_sec, (a)->tv_usec + (b)->tv_usec)
#define timersub(a, b, difference) \
  __timer_set(difference, (a)->tv_sec - (b)->tv_sec, (a)->tv_usec - (b)->tv_usec)
#define timercmp(a, b, op) \
  ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op(b)->tv_usec : (a)->tv_sec op(b)->tv_sec)

#endif
