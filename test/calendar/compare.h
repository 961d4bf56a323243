/* What the differential tests share. */
#ifndef GPUTIME_TEST_CALENDAR_COMPARE_H
#define GPUTIME_TEST_CALENDAR_COMPARE_H

#include "check.h"
#include "ours.h"
#include "random.h"
#include "util/util.h"

#include <gputime/calendar.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A struct tm in a failure message. */
#define TM_FORMAT "{%d-%d-%d %d:%d:%d wday %d yday %d isdst %d gmtoff %ld %s}"
#define TM_FIELDS(tm)                                                                            \
  (tm).tm_year, (tm).tm_mon, (tm).tm_mday, (tm).tm_hour, (tm).tm_min, (tm).tm_sec, (tm).tm_wday, \
      (tm).tm_yday, (tm).tm_isdst, (tm).tm_gmtoff, zone_of(&(tm))

static inline const char *zone_of(const struct tm *tm) { return tm->tm_zone ? tm->tm_zone : "-"; }

static inline bool same_tm(const struct tm *a, const struct tm *b) {
  return memcmp(a, b, offsetof(struct tm, tm_isdst)) == 0 && a->tm_isdst == b->tm_isdst &&
         a->tm_gmtoff == b->tm_gmtoff && strcmp(zone_of(a), zone_of(b)) == 0;
}

/* glibc fails when the fields leave the range of years before tm_sec is added, even if it brings
 * them back. Asked an era nearer to the present, it gives the answer. */
static inline time_t sum_as_glibc(time_t (*convert)(struct tm *), struct tm *tm) {
  struct tm near = *tm;
  time_t time = convert(tm);
  if (time != -1 || abs(near.tm_year / 2) < 1000000000) return time;
  int eras = near.tm_year < 0 ? -1 : 1;
  near.tm_year -= eras * 400;
  time = convert(&near);
  if (time == -1 || __builtin_add_overflow(near.tm_year, eras * 400, &near.tm_year)) return -1;
  *tm = near;
  return time + eras * GPUTIME_S_PER_ERA;
}

#endif
