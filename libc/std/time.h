/* Clocks, sleep and the calendar, as in C23 and POSIX: see docs/time.md and docs/calendar.md. Any
 * thread may call these. If the time or the counter's rate is unknown, a call fails, with ENOTSUP
 * where it has an error code. */
#ifndef _TIME_H
#define _TIME_H

#include <sys/types.h>

#define __STDC_VERSION_TIME_H__ 202311L

struct timespec {
  time_t tv_sec;
  long tv_nsec;
};

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};

#define CLOCKS_PER_SEC ((clock_t)1000000)

/* Linux's numbers. The clocks are the host's, and a coarse one is as fine as its namesake.
 * CLOCK_MONOTONIC_RAW is the device's counter at its nominal rate, with no correction for drift. */
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define TIMER_ABSTIME 1

/* Each is its clock's number plus one. */
#define TIME_UTC 1
#define TIME_MONOTONIC 2

__BEGIN_DECLS
/* The microseconds that have passed since the program began, busy or not; or -1. */
clock_t clock(void);
time_t time(time_t *result);
int timespec_get(struct timespec *now, int base);
int timespec_getres(struct timespec *step, int base);
int clock_gettime(clockid_t id, struct timespec *now);
int clock_getres(clockid_t id, struct timespec *step);
/* No signal reaches a device, so these never end early and never write `left`. */
int nanosleep(const struct timespec *length, struct timespec *left);
int clock_nanosleep(clockid_t id, int flags, const struct timespec *request, struct timespec *left);

/* Each thread has its own storage for the results of gmtime(), localtime(), asctime() and
 * ctime(). */
double difftime(time_t end, time_t start);
struct tm *gmtime(const time_t *time);
struct tm *gmtime_r(const time_t *__restrict time, struct tm *__restrict tm);
struct tm *localtime(const time_t *time);
struct tm *localtime_r(const time_t *__restrict time, struct tm *__restrict tm);
time_t timegm(struct tm *tm);
time_t mktime(struct tm *tm);
time_t timelocal(struct tm *tm);

char *asctime(const struct tm *tm);
char *asctime_r(const struct tm *__restrict tm, char *__restrict buffer);
char *ctime(const time_t *time);
char *ctime_r(const time_t *__restrict time, char *__restrict buffer);
size_t strftime(char *__restrict buffer, size_t size, const char *__restrict format,
                const struct tm *__restrict tm);
char *strptime(const char *__restrict input, const char *__restrict format,
               struct tm *__restrict tm);

void tzset(void);
extern char *tzname[2];
extern long timezone;
extern int daylight;
__END_DECLS

#endif
