/* strftime in the C locale. plain.h does the everyday work, and this file all the rest. Nothing
 * recurses, so that a kernel's stack size stays known. */
#include "c_locale.h"
#include "fields.h"
#include "plain.h"
#include "text.h"
#include "zone.h"

/* What stands between a '%' and its conversion. */
struct spec {
  char pad; /* The last of the flags _ - 0 +, or none. */
  bool upper, swap_case;
  int width;
  char conversion; /* None if it does not take the modifier that was given. */
};

/* Reads from just after the '%', and returns the end. */
static const char *read_spec(const char *format, struct spec *spec) {
  *spec = (struct spec){};
  for (;; format++) {
    if (*format == '^')
      spec->upper = true;
    else if (*format == '#')
      spec->swap_case = true;
    else if (*format == '_' || *format == '-' || *format == '0' || *format == '+')
      spec->pad = *format;
    else
      break;
  }
  for (; is_digit(*format); format++)
    spec->width = spec->width < INT32_MAX / 10 ? spec->width * 10 + (*format - '0') : INT32_MAX;
  char modifier = '\0';
  if (*format == 'E' || *format == 'O') modifier = *format++;
  if (!modifier || __gputime_takes_modifier(*format, modifier)) spec->conversion = *format;
  return *format ? format + 1 : format;
}

static bool pads_with_zeros(struct spec spec) { return spec.pad == '0' || spec.pad == '+'; }

/* A week belongs to the year of its Thursday. */
struct iso_week {
  int64_t year, week;
};

static int64_t days_in_year(int64_t year) {
  return 365 + gputime_is_leap((uint32_t)(year % 400 + 400));
}

static struct iso_week iso_week_of(const struct tm *tm) {
  int64_t year = tm->tm_year + 1900LL;
  int64_t thursday = tm->tm_yday + 3LL - (tm->tm_wday % 7 + 13) % 7;
  if (thursday < 0)
    thursday += days_in_year(--year);
  else if (thursday >= days_in_year(year))
    thursday -= days_in_year(year++);
  return (struct iso_week){year, thursday / 7 + 1};
}

static int64_t year_in_century(int64_t year) { return (year % 100 + 100) % 100; }
static int64_t days_since_monday(const struct tm *tm) { return (tm->tm_wday + 6LL) % 7; }

[[gnu::noinline]] static int64_t seconds_since_epoch(const struct tm *tm) {
  struct tm copy = *tm;
  return mktime(&copy);
}

/* A numeric conversion, and how it looks without flags. */
struct number {
  int64_t value;
  int digits; /* 0 when the conversion is no number. */
  char fill;
  int plus_beyond; /* Years only: the width beyond which the flag + shows a sign. */
};

static struct number number_of(char conversion, const struct tm *tm) {
  int64_t year = tm->tm_year + 1900LL;
  switch (conversion) {
  case 'C': return (struct number){gputime_floor_div(year, 100), 2, '0', 2};
  case 'd': return (struct number){tm->tm_mday, 2, '0', 0};
  case 'e': return (struct number){tm->tm_mday, 2, ' ', 0};
  case 'G': return (struct number){iso_week_of(tm).year, 1, '0', 4};
  case 'g': return (struct number){year_in_century(iso_week_of(tm).year), 2, '0', 0};
  case 'H': return (struct number){tm->tm_hour, 2, '0', 0};
  case 'I': return (struct number){hour_of_12(tm->tm_hour), 2, '0', 0};
  case 'j': return (struct number){tm->tm_yday + 1LL, 3, '0', 0};
  case 'k': return (struct number){tm->tm_hour, 2, ' ', 0};
  case 'l': return (struct number){hour_of_12(tm->tm_hour), 2, ' ', 0};
  case 'M': return (struct number){tm->tm_min, 2, '0', 0};
  case 'm': return (struct number){tm->tm_mon + 1LL, 2, '0', 0};
  case 'S': return (struct number){tm->tm_sec, 2, '0', 0};
  case 'U': return (struct number){(tm->tm_yday + 7LL - tm->tm_wday) / 7, 2, '0', 0};
  case 'u': return (struct number){days_since_monday(tm) + 1, 1, '0', 0};
  case 'V': return (struct number){iso_week_of(tm).week, 2, '0', 0};
  case 'W': return (struct number){(tm->tm_yday + 7LL - days_since_monday(tm)) / 7, 2, '0', 0};
  case 'w': return (struct number){tm->tm_wday, 1, '0', 0};
  case 'Y': return (struct number){year, 1, '0', 4};
  case 'y': return (struct number){year_in_century(year), 2, '0', 0};
  default: return (struct number){};
  }
}

static void put_flagged_number(struct text *text, struct number number, struct spec spec) {
  int width = spec.width ? spec.width : number.digits;
  if (spec.pad == '+' && number.plus_beyond && number.value >= 0 &&
      (width > number.plus_beyond || number.value > (number.plus_beyond == 2 ? 99 : 9999))) {
    put_char(text, '+');
    width--;
  }
  if (spec.pad) number.fill = pads_with_zeros(spec) ? '0' : ' ';
  put_number(text, number.value, spec.pad == '-' ? 0 : width, number.fill);
}

static void put_utc_offset(struct text *text, long offset_s, char pad) {
  int64_t minutes = offset_s < 0 ? -(offset_s / 60) : offset_s / 60;
  put_char(text, offset_s < 0 ? '-' : '+');
  put_flagged_number(text, (struct number){minutes / 60 * 100 + minutes % 60, 4, '0', 0},
                     (struct spec){.pad = pad});
}

static const char *name_of(const char names[][NAME_SIZE], unsigned count, int index) {
  return (unsigned)index < count ? names[index] : "?";
}

static const char *zone_name_of(const struct tm *tm) {
  if (tm->tm_zone && *tm->tm_zone) return tm->tm_zone;
  return tm->tm_isdst < 0 ? "" : tm->tm_isdst > 1 ? "?" : latest_zone_type(tm->tm_isdst)->name;
}

/* The text of a conversion, unabridged, or null when it is not text. */
static const char *string_of(char conversion, const struct tm *tm) {
  switch (conversion) {
  case 'A':
  case 'a': return name_of(__gputime_weekday_names, 7, tm->tm_wday);
  case 'B':
  case 'b':
  case 'h': return name_of(__gputime_month_names, 12, tm->tm_mon);
  case 'P': return tm->tm_hour > 11 ? "pm" : "am";
  case 'p': return tm->tm_hour > 11 ? "PM" : "AM";
  case 'Z': return zone_name_of(tm);
  case 'n': return "\n";
  case 't': return "\t";
  case '%': return "%";
  default: return nullptr;
  }
}

/* Returns false for a conversion that is unknown or stands for several. */
static bool put_simple(struct text *text, struct spec spec, const struct tm *tm) {
  char conversion = spec.conversion;
  struct number number = number_of(conversion, tm);
  const char *string = number.digits ? nullptr : string_of(conversion, tm);
  bool is_short = conversion == 'a' || conversion == 'b' || conversion == 'h';
  if (number.digits)
    put_flagged_number(text, number, spec);
  else if (string)
    put_string(text, string, is_short ? SHORT_NAME_LENGTH : UINT32_MAX);
  else if (conversion == 'z' && tm->tm_isdst >= 0)
    put_utc_offset(text, tm->tm_gmtoff, spec.pad);
  return number.digits || string || conversion == 'z';
}

/* The flag # turns names to upper case, and what is upper case already to lower. */
static void change_case(struct text *text, uint32_t start, struct spec spec) {
  char kind = to_lower(spec.conversion);
  bool is_name = kind == 'a' || kind == 'b' || spec.conversion == 'h';
  bool lower = spec.conversion == 'P' || (spec.swap_case && (kind == 'p' || kind == 'z'));
  if (!lower && !spec.upper && !(spec.swap_case && is_name)) return;
  for (uint32_t i = start; i < text->length; i++)
    text->bytes[i] = lower ? to_lower(text->bytes[i]) : to_upper(text->bytes[i]);
}

/* POSIX gives the year of %F the flags 0 and +, and the width that "-mm-dd" leaves over. */
static const char *begin_expansion(struct text *text, const char *expansion, struct spec spec,
                                   const struct tm *tm) {
  if (spec.conversion != 'F' || !pads_with_zeros(spec)) return expansion;
  spec.width -= 6;
  put_flagged_number(text, number_of('Y', tm), spec);
  return expansion + 2;
}

/* One loop serves a simple conversion and the parts of one like %c, so that put_simple is inlined
 * only once. An unknown conversion is copied from `format`, up to `end`. */
static void put_parts(struct text *text, struct spec spec, const char *format, const char *end,
                      const struct tm *tm) {
  const char *parts = __gputime_expand_conversion(spec.conversion);
  if (parts) parts = begin_expansion(text, parts, spec, tm);
  struct spec part = spec;
  do {
    if (parts) {
      for (; *parts && *parts != '%'; parts++) put_char(text, *parts);
      if (!*parts) break;
      part = (struct spec){.conversion = parts[1]};
      parts += 2;
    }
    if (!put_simple(text, part, tm)) put_string(text, format, (uint32_t)(end - format));
  } while (parts);
}

/* Writes the conversion that `format` points to, and returns what follows it. */
static const char *put_conversion(struct text *text, const char *format, const struct tm *tm) {
  struct spec spec;
  const char *end = read_spec(format + 1, &spec);
  uint32_t start = text->length;
  /* mktime needs many registers, so it is called where few are in use. %s pads as text. */
  if (spec.conversion == 's')
    put_number(text, seconds_since_epoch(tm), 0, ' ');
  else
    put_parts(text, spec, format, end, tm);
  if (spec.upper || spec.swap_case) change_case(text, start, spec);
  pad_text(text, start, spec.width, pads_with_zeros(spec) ? '0' : ' ');
  return end;
}

/* Takes over wherever put_plain stops. The text comes as scalars, which travel in registers. */
[[gnu::noinline]] static size_t put_rest(char *buffer, uint32_t size, uint32_t length,
                                         const char *format, const struct tm *tm) {
  struct text text = {buffer, size, length};
  do {
    if (*format == '%')
      format = put_conversion(&text, format, tm);
    else
      put_char(&text, *format++);
  } while (*(format = put_plain(&text, format, tm)));
  return end_text(&text);
}

/* A caller need set only the members that its format reads. Without this, clang takes a path that
 * passes an unset one to be unreachable. */
#define UNSET [[clang::maybe_undef]]

/* A struct would be passed on the stack, and storing it there takes longer than most formats. */
[[gnu::noinline]] static size_t put_format(char *buffer, size_t size, const char *format,
                                           UNSET int sec, UNSET int min, UNSET int hour,
                                           UNSET int mday, UNSET int mon, UNSET int year,
                                           UNSET int wday, UNSET int yday, UNSET int isdst,
                                           UNSET long gmtoff, UNSET const char *zone) {
  const struct tm tm = {sec, min, hour, mday, mon, year, wday, yday, isdst, gmtoff, zone};
  struct text text = text_in(buffer, size);
  format = put_plain(&text, format, &tm);
  if (GPUTIME_LIKELY(!*format)) return end_text(&text);
  struct tm copy = tm; /* Only the copy escapes, so tm stays in registers. */
  return put_rest(text.bytes, text.size, text.length, format, &copy);
}

[[gnu::always_inline]] size_t strftime(char *restrict buffer, size_t size,
                                       const char *restrict format, const struct tm *restrict tm) {
  return put_format(buffer, size, format, tm->tm_sec, tm->tm_min, tm->tm_hour, tm->tm_mday,
                    tm->tm_mon, tm->tm_year, tm->tm_wday, tm->tm_yday, tm->tm_isdst, tm->tm_gmtoff,
                    tm->tm_zone);
}
