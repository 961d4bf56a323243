/* The Gregorian calendar in UTC, for every year that fits tm_year.
 *
 * The calendar repeats every era of 400 years, weekdays included. So each conversion moves its
 * input by whole eras into the "near" years 1 to 9999, where 32 bits suffice. The arithmetic
 * follows Neri and Schneider, "Euclidean affine functions and their application to calendar
 * algorithms".
 *
 * Where x / d is written x * m >> k, m is 2^k / d rounded up. That is exact while
 * x * (m * d - 2^k) < 2^k. */
#ifndef GPUTIME_CALENDAR_H
#define GPUTIME_CALENDAR_H

#include <gputime/detail/scale.h>

/* The calendar fields of struct tm, with the same meanings. */
struct gputime_tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday;
};

#define GPUTIME_S_PER_DAY 86400
#define GPUTIME_DAYS_PER_ERA 146097 /* 400 * 365 + 97 leap days */
#define GPUTIME_S_PER_ERA ((int64_t)GPUTIME_DAYS_PER_ERA * GPUTIME_S_PER_DAY)

/* The first second of tm_year INT_MIN and the last of INT_MAX. */
#define GPUTIME_TIME_MIN_S (-67768040609740800LL)
#define GPUTIME_TIME_MAX_S 67768036191676799LL

/* Near days count from 0000-03-01, so that each leap day ends a year. */
#define GPUTIME_NEAR_EPOCH_DAY 719468 /* 1970-01-01 */
#define GPUTIME_NEAR_YEARS 9999

GPUTIME_PORTABLE int64_t gputime_floor_div(int64_t dividend, int64_t positive_divisor) {
  return dividend / positive_divisor - (dividend % positive_divisor < 0);
}

/* Of the multiples of 25, those of 4 are centuries and those of 16 begin an era. */
GPUTIME_PORTABLE bool gputime_is_leap(uint32_t near_year) {
  return (near_year & (near_year % 25 ? 3 : 15)) == 0;
}

/* The days of a year before a month from 0 to 12. Were February 30 days long, months would
 * start on the line 30.5625 * month + 0.5, rounded down. */
GPUTIME_PORTABLE uint32_t gputime_days_before_month(uint32_t month, bool leap) {
  return ((489 * month + 8) >> 4) - (month < 2 ? 0 : 2 - leap);
}

/* The near day of 1 January, for years from 1. March to December of year 0 are 306 days. */
GPUTIME_PORTABLE uint32_t gputime_near_new_year(uint32_t near_year) {
  uint32_t years = near_year - 1;
  uint32_t centuries = years * 5243 >> 19; /* / 100 */
  return 306 + 1461 * years / 4 - centuries + centuries / 4;
}

/* Multiplying by 2^32 / 7 leaves day % 7 sevenths of 2^32, whose top three bits are day % 7
 * itself for 1.7e8 days. Near day 0 was a Wednesday. */
GPUTIME_PORTABLE int gputime_near_weekday(uint32_t near_day) {
  return (int)((near_day + 3) * 613566757U >> 29);
}

GPUTIME_PORTABLE uint32_t gputime_min32(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* Sets the date from a day of two eras that start on 1 March of a year 400 * `era`. */
GPUTIME_PORTABLE void gputime_date_in_eras(uint32_t day, uint32_t era, struct gputime_tm *tm) {
  /* 14699 is 2^29 / 36524.25, and any addend from 17753 to 18543 starts all eight centuries on
   * time. In quarter days, centuries and years have whole mean lengths: 146097 and 1461. */
  uint32_t century = (day * 14699 + 17753) >> 29;
  uint32_t of_century = gputime_mad32(century, 0U - GPUTIME_DAYS_PER_ERA, 4 * day + 3);
  uint32_t year = gputime_mulhi32(of_century | 3, 2939745); /* / 1461 */

  /* The odd quarters of `of_year` are 3 just when its March follows a leap day: they count down
   * with the years, or in a century's first year with the centuries. */
  uint32_t of_year = gputime_min32((of_century | 3) - year * 1461, of_century);
  uint32_t of_next_year = of_year - 4 * 306; /* Negative from March to December. */
  uint32_t after_february = (uint32_t)((int32_t)of_next_year >> 31);
  tm->tm_yday = (int)(gputime_min32(of_next_year, of_next_year + 1461) / 4);
  tm->tm_year = (int)(gputime_mad32(4 * era + century, 100, year) + after_february + 1 - 1900);

  /* From March on, months average 30.6 days, so a day is 2141 / 2^16 of one. With 1091 / 2^16
   * added up to December, every month starts on the right day. */
  uint32_t months =
      2141 * (uint32_t)((int32_t)of_next_year >> 2) + (after_february & (12 * 65536 + 1091));
  tm->tm_mday = (int)(((months & 0xffff) * 31345 >> 26) + 1); /* / 2141 */
  tm->tm_mon = (int)(months >> 16);
  tm->tm_wday = gputime_near_weekday(day);
}

/* Breaks down seconds since 1970, as gmtime_r does, without a branch. Returns whether the year
 * fits. If not, the fields mean nothing. */
GPUTIME_PORTABLE bool gputime_gmtime(int64_t time_s, struct gputime_tm *tm) {
  /* The high word, made positive by adding 2^24, counts eras well enough to land between the years
   * 1700 and 2300 of the two that start with `era`. Only the low 32 bits of each quantity then
   * matter. A day is 675 parts of 128 s. */
  const uint32_t eras_per_2_64_s = 1461385123;
  uint32_t high_word = (uint32_t)(time_s >> 32) + (1 << 24);
  uint32_t era = gputime_mulhi32(high_word, eras_per_2_64_s) - (eras_per_2_64_s >> 8) + 4;
  uint32_t parts =
      (uint32_t)(time_s >> 7) + (GPUTIME_NEAR_EPOCH_DAY - era * GPUTIME_DAYS_PER_ERA) * 675;
  uint32_t of_day_s = parts % 675 * 128 + ((uint32_t)time_s & 127);
  uint32_t hour = of_day_s * 37283 >> 27; /* / 3600 */
  uint32_t of_hour_s = of_day_s - hour * 3600;
  uint32_t minute = of_hour_s * 4370 >> 18; /* / 60 */
  tm->tm_hour = (int)hour;
  tm->tm_min = (int)minute;
  tm->tm_sec = (int)(of_hour_s - minute * 60);
  gputime_date_in_eras(parts / 675, era, tm);
  return time_s >= GPUTIME_TIME_MIN_S && time_s <= GPUTIME_TIME_MAX_S;
}

/* The days from 1970-01-01 to the start of a month. Year and month count as in struct tm, and
 * a month outside 0 to 11 carries into the year. */
GPUTIME_PORTABLE int64_t gputime_days_to_month(int tm_year, int tm_mon) {
  int carry = tm_mon / 12 - (tm_mon % 12 < 0);
  uint32_t month = (uint32_t)tm_mon - (uint32_t)carry * 12;
  int eras = tm_year / 400 + carry / 400;
  uint32_t near_year = (uint32_t)(1900 + tm_year % 400 + carry % 400);
  uint32_t near_day = gputime_near_new_year(near_year) +
                      gputime_days_before_month(month, gputime_is_leap(near_year));
  return (int64_t)eras * GPUTIME_DAYS_PER_ERA + near_day - GPUTIME_NEAR_EPOCH_DAY;
}

/* The weekday of a day counted from 1970-01-01, with Sunday as 0. */
GPUTIME_PORTABLE int gputime_weekday(int64_t days) {
  return gputime_near_weekday((uint32_t)(days % 7 + GPUTIME_NEAR_EPOCH_DAY));
}

/* The seconds since 1970 that the fields add up to. No int in any field can overflow the sum. */
GPUTIME_PORTABLE int64_t gputime_sum_fields_s(const struct gputime_tm *tm) {
  int64_t days = gputime_days_to_month(tm->tm_year, tm->tm_mon) + tm->tm_mday - 1;
  return ((days * 24 + tm->tm_hour) * 60 + tm->tm_min) * 60 + tm->tm_sec;
}

/* Whether the fields are a valid date and time in the near years. It takes no branch. */
GPUTIME_PORTABLE bool gputime_is_near_date(const struct gputime_tm *tm) {
  uint32_t year = (uint32_t)tm->tm_year + 1900;
  uint32_t month = (uint32_t)tm->tm_mon;
  bool leap = gputime_is_leap(year);
  uint32_t length =
      gputime_days_before_month(month + 1, leap) - gputime_days_before_month(month, leap);
  return (year - 1 < GPUTIME_NEAR_YEARS) & (month < 12) & ((uint32_t)tm->tm_mday - 1 < length) &
         ((uint32_t)tm->tm_hour < 24) & ((uint32_t)tm->tm_min < 60) & ((uint32_t)tm->tm_sec < 60);
}

/* gputime_timegm for such fields, which lack only their weekday and day of the year. */
GPUTIME_PORTABLE int64_t gputime_near_timegm(struct gputime_tm *tm) {
  uint32_t year = (uint32_t)tm->tm_year + 1900;
  uint32_t yday = gputime_days_before_month((uint32_t)tm->tm_mon, gputime_is_leap(year)) +
                  (uint32_t)tm->tm_mday - 1;
  uint32_t near_day = gputime_near_new_year(year) + yday;
  uint32_t of_day_s = (uint32_t)((tm->tm_hour * 60 + tm->tm_min) * 60 + tm->tm_sec);
  tm->tm_yday = (int)yday;
  tm->tm_wday = gputime_near_weekday(near_day);
  return (int64_t)((int)near_day - GPUTIME_NEAR_EPOCH_DAY) * GPUTIME_S_PER_DAY + of_day_s;
}

/* Adds up the fields and brings them into their ranges, as timegm does. Returns false, leaving
 * both outputs alone, when the year does not fit. */
GPUTIME_PORTABLE bool gputime_timegm(struct gputime_tm *tm, int64_t *time_s) {
  if (GPUTIME_LIKELY(gputime_is_near_date(tm))) {
    *time_s = gputime_near_timegm(tm);
    return true;
  }
  int64_t sum_s = gputime_sum_fields_s(tm);
  struct gputime_tm fields;
  if (!gputime_gmtime(sum_s, &fields)) return false;
  *tm = fields;
  *time_s = sum_s;
  return true;
}

#endif
