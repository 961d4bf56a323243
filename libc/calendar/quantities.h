/* Works out the quantities that strftime writes. A member of struct tm may hold any int. */
#ifndef GPUTIME_CALENDAR_QUANTITIES_H
#define GPUTIME_CALENDAR_QUANTITIES_H

#include <gputime/calendar.h>
#include <time.h>

#include "conversion.h"

/* Sets all but the quantities of weeks, which few formats need. Until find_weeks() has run those
 * are -1, which has no word. A caller of strftime need set only the members that its format uses,
 * so nothing here may branch on one. */
GPUTIME_INLINE void find_quantities(int values[QUANTITIES], const struct tm *tm) {
  int hour = tm->tm_hour, year = tm->tm_year;
  int centuries = year / 100 - (year % 100 < 0); /* Since 1900, rounded down. */
  values[SECOND] = tm->tm_sec;
  values[MINUTE] = tm->tm_min;
  values[HOUR] = hour;
  values[MONTH_DAY] = tm->tm_mday;
  values[MONTH] = tm->tm_mon;
  values[YEAR] = year;
  values[WEEKDAY] = tm->tm_wday;
  values[YEAR_DAY] = tm->tm_yday;
  values[HOUR_OF_12] = hour + 12 * ((hour == 0) - (hour > 12));
  values[HALF_DAY] = hour > 11;
  values[SHORT_YEAR] = (int)(year - 100LL * centuries);
  values[CENTURY] = centuries + 19;
  for (int i = ISO_WEEKDAY; i < QUANTITIES; i++) values[i] = -1;
}

/* If it were inlined, the compiler would move it ahead of strftime's loop, for every format. */
[[gnu::noinline]] static void find_weeks(int values[QUANTITIES]) {
  int year = values[YEAR], wday = values[WEEKDAY];
  int64_t yday = values[YEAR_DAY];
  int since_monday = (wday > 0 ? wday - 1 : wday + 6) % 7; /* Neither sum can overflow. */

  /* An ISO week belongs to the year of its Thursday, which is `shift` years from this one. */
  int thursday = (int)(yday + 3 - (since_monday < 0 ? since_monday + 7 : since_monday));
  int near_year = 1900 + year % 400; /* Leap years repeat every 400. */
  int days = 365 + gputime_is_leap((uint32_t)(near_year - (thursday < 0)));
  int shift = (thursday >= days) - (thursday < 0), short_year = values[SHORT_YEAR] + shift;

  values[ISO_WEEKDAY] = since_monday + 1;
  values[SUNDAY_WEEK] = (int)((yday + 7 - wday) / 7);
  values[MONDAY_WEEK] = (int)((yday + 7 - since_monday) / 7);
  values[ISO_WEEK] = (thursday - shift * days) / 7 + 1;
  values[ISO_YEAR] = (int)((int64_t)year + shift);
  values[ISO_SHORT_YEAR] = short_year + 100 * ((short_year < 0) - (short_year > 99));
}

/* The ISO year may lie one beyond the range of int, so its entry may have wrapped. Its distance
 * from the year is still right. */
GPUTIME_INLINE int64_t unwrapped_value(const int values[QUANTITIES], enum quantity quantity) {
  int64_t value = values[quantity], year = values[YEAR];
  return quantity == ISO_YEAR ? year + (int)(value - year) : value;
}

#endif
