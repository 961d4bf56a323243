/* Turns the quantities that strptime has read into the members of a struct tm. */
#ifndef GPUTIME_CALENDAR_FINDINGS_H
#define GPUTIME_CALENDAR_FINDINGS_H

#include <gputime/calendar.h>
#include <time.h>

#include "conversion.h"

/* What has been read so far, apart from members. settle() works out the members that it implies. */
struct findings {
  uint32_t seen;     /* A bit for each quantity. */
  bool is_pm;        /* From %p. */
  int century, week; /* From %C, and from %U or %W. */
};

#define BIT(quantity) (1U << (quantity))

/* The member that holds a quantity up to YEAR_DAY. */
GPUTIME_INLINE int *member_of(struct tm *tm, enum quantity quantity) {
  static_assert(offsetof(struct tm, tm_yday) == YEAR_DAY * sizeof(int));
  return (int *)((char *)tm + quantity * sizeof(int));
}

GPUTIME_INLINE void store_member(struct findings *findings, struct tm *tm, enum quantity member,
                                 int value) {
  /* Of two ways to give the year or the hour, the later one counts. */
  uint32_t rival = member == YEAR ? BIT(SHORT_YEAR) : member == HOUR ? BIT(HOUR_OF_12) : 0;
  findings->seen = (findings->seen & ~rival) | BIT(member);
  *member_of(tm, member) = value;
}

/* Keeps a value that has been read, less its conversion's origin. */
GPUTIME_INLINE void store(struct findings *findings, struct tm *tm, enum quantity quantity,
                          int value) {
  if (GPUTIME_LIKELY(quantity <= YEAR_DAY)) return store_member(findings, tm, quantity, value);
  findings->seen |= BIT(quantity);
  switch (quantity) {
  case HOUR_OF_12: tm->tm_hour = value == 12 ? 0 : value; break;
  case HALF_DAY: findings->is_pm = value; break;
  case SHORT_YEAR: tm->tm_year = value < 69 ? value + 100 : value; break; /* 1969 to 2068. */
  case CENTURY: findings->century = value; break;
  case ISO_WEEKDAY: store_member(findings, tm, WEEKDAY, value == 7 ? 0 : value); break;
  case SUNDAY_WEEK:
  case MONDAY_WEEK: findings->week = value; break;
  default: break; /* ISO weeks and their years set no member. */
  }
}

/* Derives whichever of month and day was not read from tm_yday, if the year has such a day. */
[[gnu::noinline]] static bool settle_month_and_day(uint32_t seen, struct tm *tm) {
  if (seen & BIT(MONTH) && seen & BIT(MONTH_DAY)) return true;
  struct gputime_tm date = {.tm_year = tm->tm_year, .tm_mday = tm->tm_yday + 1};
  if (!gputime_gmtime(gputime_sum_fields_s(&date), &date) || date.tm_year != tm->tm_year)
    return false;
  if (!(seen & BIT(MONTH))) tm->tm_mon = date.tm_mon;
  if (!(seen & BIT(MONTH_DAY))) tm->tm_mday = date.tm_mday;
  return true;
}

/* Derives the date from a week and a weekday, or from a day of the year. Where a year, a month or a
 * day was read instead, derives whichever of tm_wday and tm_yday was not. */
GPUTIME_INLINE bool settle_date(const struct findings *findings, struct tm *tm) {
  uint32_t seen = findings->seen;
  bool has_wday = seen & BIT(WEEKDAY), has_yday = seen & BIT(YEAR_DAY);
  /* The calendar repeats every 400 years, so a year that is near stands in for any. */
  uint32_t year = (uint32_t)(1900 + tm->tm_year % 400), new_year = gputime_near_new_year(year);
  if (seen & (BIT(SUNDAY_WEEK) | BIT(MONDAY_WEEK)) && has_wday) {
    int first_weekday = seen & BIT(SUNDAY_WEEK) ? 0 : 1;
    int first_week_yday = (7 + first_weekday - gputime_near_weekday(new_year)) % 7;
    int day_of_week = (7 + tm->tm_wday - first_weekday) % 7;
    if (!has_yday) tm->tm_yday = first_week_yday + (findings->week - 1) * 7 + day_of_week;
    return settle_month_and_day(seen, tm);
  }
  if (!(seen & (BIT(YEAR) | BIT(SHORT_YEAR) | BIT(CENTURY) | BIT(MONTH) | BIT(MONTH_DAY))))
    return true;
  if (has_yday && !has_wday && !settle_month_and_day(seen, tm)) return false;
  if ((unsigned)tm->tm_mon >= 12) return true;
  uint32_t month_start = gputime_days_before_month((uint32_t)tm->tm_mon, gputime_is_leap(year));
  uint32_t days_on = (uint32_t)(tm->tm_mday % 7 + 6); /* tm_mday - 1, give or take whole weeks. */
  if (!has_wday) tm->tm_wday = gputime_near_weekday(new_year + month_start + days_on);
  if (!has_yday) tm->tm_yday = (int)(month_start + (uint32_t)tm->tm_mday - 1);
  return true;
}

/* Ends the reading. Returns false if the year does not fit, or has no such day. */
GPUTIME_INLINE bool settle(const struct findings *findings, struct tm *tm) {
  if (findings->seen & BIT(HOUR_OF_12) && findings->is_pm) tm->tm_hour += 12;
  if (findings->seen & BIT(CENTURY)) {
    int64_t year = (findings->century - 19LL) * 100 +
                   (findings->seen & BIT(SHORT_YEAR) ? tm->tm_year % 100 : 0);
    tm->tm_year = (int)year;
    if (tm->tm_year != year) return false;
  }
  return settle_date(findings, tm);
}

#endif
