/* Parses a POSIX TZ rule and lists its changes. As in RFC 8536, a change's time of day may be from
 * -167 to 167 hours. */
#include "rule.h"
#include "table.h"

#include <gputime/calendar.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* When clocks change each year. */
struct date {
  enum { WEEKDAY_OF_MONTH, DAY_WITHOUT_LEAP, DAY_WITH_LEAP } form; /* Mm.w.d, Jn, n */
  int month, week, day;
  int32_t wall_s; /* The time of day, on the local clock as it was before the change. */
};

struct rule {
  struct gputime_zone_type standard, daylight;
  struct date start, end;
};

static bool accept(const char **text, char c) {
  if (**text != c) return false;
  ++*text;
  return true;
}

static bool read_number(const char **text, int min, int max, int *value) {
  const char *start = *text;
  for (*value = 0; **text >= '0' && **text <= '9' && *value <= max; ++*text)
    *value = *value * 10 + (**text - '0');
  return *text != start && *value >= min && *value <= max;
}

/* [+-]hh[:mm[:ss]] */
static bool read_time(const char **text, int max_hours, int32_t *time_s) {
  bool negative = !accept(text, '+') && accept(text, '-');
  int hours;
  int minutes = 0;
  int seconds = 0;
  if (!read_number(text, 0, max_hours, &hours)) return false;
  if (accept(text, ':') && !read_number(text, 0, 59, &minutes)) return false;
  if (accept(text, ':') && !read_number(text, 0, 59, &seconds)) return false;
  *time_s = (negative ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  return true;
}

static const char *read_name(const char **text, struct gputime_zone_type *type) {
  bool quoted = accept(text, '<');
  const char *name = *text;
  size_t length = strspn(name, quoted ? LETTERS "0123456789+-" : LETTERS);
  *text += length;
  if (length < 3 || (quoted && !accept(text, '>')))
    return "an abbreviation needs three letters or the form <+03>";
  return zone_name_type(type, name, length);
}

/* A rule counts hours west of Greenwich. */
static const char *read_offset(const char **text, struct gputime_zone_type *type) {
  int32_t west_s;
  if (!read_time(text, 24, &west_s)) return "an offset of up to 24 hours must follow the name";
  type->offset_s = -west_s;
  return NULL;
}

static bool read_day(const char **text, struct date *date) {
  if (accept(text, 'M')) {
    date->form = WEEKDAY_OF_MONTH;
    return read_number(text, 1, 12, &date->month) && accept(text, '.') &&
           read_number(text, 1, 5, &date->week) && accept(text, '.') &&
           read_number(text, 0, 6, &date->day);
  }
  date->form = accept(text, 'J') ? DAY_WITHOUT_LEAP : DAY_WITH_LEAP;
  return read_number(text, date->form == DAY_WITHOUT_LEAP, 365, &date->day);
}

static bool read_date(const char **text, struct date *date) {
  date->wall_s = 2 * 3600;
  return accept(text, ',') && read_day(text, date) &&
         (!accept(text, '/') || read_time(text, 167, &date->wall_s));
}

static const char *read_rule(const char *text, struct rule *rule) {
  if (strpbrk(text, " \t\n\r")) return "a rule may hold no white space";
  const char *error = read_name(&text, &rule->standard);
  if (!error) error = read_offset(&text, &rule->standard);
  if (error || !*text) return error;

  rule->daylight.is_dst = true;
  rule->daylight.offset_s = rule->standard.offset_s + 3600;
  error = read_name(&text, &rule->daylight);
  if (!error && *text && *text != ',') error = read_offset(&text, &rule->daylight);
  if (error) return error;

  if (!*text) text = ",M3.2.0,M11.1.0"; /* The customary default: the United States' dates. */
  if (read_date(&text, &rule->start) && read_date(&text, &rule->end) && !*text) return NULL;
  return "daylight time needs two dates, as in ,M3.5.0,M10.5.0/3";
}

/* Days since 1970-01-01. */
static int64_t day_of(const struct date *date, int tm_year) {
  if (date->form == DAY_WITH_LEAP) return gputime_days_to_month(tm_year, 0) + date->day;
  if (date->form == DAY_WITHOUT_LEAP) /* Day 60 is always 1 March. */
    return date->day < 60 ? gputime_days_to_month(tm_year, 0) + date->day - 1
                          : gputime_days_to_month(tm_year, 2) + date->day - 60;
  int64_t first = gputime_days_to_month(tm_year, date->month - 1);
  int64_t day = first + (date->day + 7 - gputime_weekday(first)) % 7 + (date->week - 1) * 7LL;
  return day < gputime_days_to_month(tm_year, date->month) ? day : day - 7;
}

/* Adds one year's two changes. Any that come before `from_s` are moved up to it, where the last of
 * them replaces the others. */
static const char *add_year(struct gputime_zone *zone, const struct rule *rule, int tm_year,
                            int64_t from_s) {
  struct {
    int64_t time_s;
    const struct gputime_zone_type *type;
  } changes[2] = {
      {day_of(&rule->start, tm_year) * GPUTIME_S_PER_DAY + rule->start.wall_s -
           rule->standard.offset_s,
       &rule->daylight},
      {day_of(&rule->end, tm_year) * GPUTIME_S_PER_DAY + rule->end.wall_s - rule->daylight.offset_s,
       &rule->standard},
  };
  bool southern = changes[1].time_s < changes[0].time_s;
  const char *error = NULL;
  for (int i = 0; i < 2 && !error; i++) {
    int64_t time_s = changes[i ^ southern].time_s;
    error = zone_add(zone, time_s > from_s ? time_s : from_s, changes[i ^ southern].type);
  }
  return error;
}

const char *zone_add_rule(struct gputime_zone *zone, const char *text, int64_t from_s) {
  struct rule rule = {0};
  const char *error = read_rule(text, &rule);
  if (error) return error;
  bool whole_zone = from_s <= -GPUTIME_ZONE_FOREVER_S;
  if (whole_zone || !rule.daylight.is_dst) error = zone_add(zone, from_s, &rule.standard);
  if (error || !rule.daylight.is_dst) return error;

  /* The calendar repeats every 400 years, an era, so the table lists one era and the device maps
   * later times into it. A change may fall up to a week outside its own year, and the device looks
   * at the changes on both sides of a time. Two spare years at each end cover both. */
  enum { SPARE = 2, YEARS = SPARE + 400 + SPARE };
  struct gputime_tm from;
  if (!gputime_gmtime(whole_zone ? 0 : from_s, &from) || from.tm_year < INT32_MIN + SPARE ||
      from.tm_year > INT32_MAX - YEARS)
    return "its last transition is out of range";
  zone->era_s = gputime_days_to_month(from.tm_year + SPARE, 0) * GPUTIME_S_PER_DAY;
  zone->listed_until_s = zone->era_s + GPUTIME_S_PER_ERA;
  if (whole_zone) zone->listed_from_s = zone->era_s;
  for (int year = -SPARE; year < YEARS && !error; year++)
    error = add_year(zone, &rule, from.tm_year + year, from_s);
  return error;
}
