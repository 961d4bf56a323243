/* The device's calendar, built for the host under other names so that it can run beside glibc's. */
#ifndef GPUTIME_TEST_CALENDAR_OURS_H
#define GPUTIME_TEST_CALENDAR_OURS_H

#include <gputime/abi/zone.h>
#include <time.h>

// NOLINTBEGIN(readability-redundant-parentheses): typeof needs them.
extern typeof(asctime_r) ours_asctime_r;
extern typeof(ctime_r) ours_ctime_r;
extern typeof(difftime) ours_difftime;
extern typeof(gmtime_r) ours_gmtime_r;
extern typeof(localtime_r) ours_localtime_r;
extern typeof(mktime) ours_mktime;
extern typeof(strftime) ours_strftime;
extern typeof(strptime) ours_strptime;
extern typeof(timegm) ours_timegm;
extern typeof(tzset) ours_tzset;
extern typeof(tzname) ours_tzname;
extern typeof(timezone) ours_timezone;
extern typeof(daylight) ours_daylight;
// NOLINTEND(readability-redundant-parentheses)

extern uintptr_t __gputime_zone;

/* Makes both libraries use this value of TZ. */
void use_zone(const char *tz);

#endif
