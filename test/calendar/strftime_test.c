/* strftime against glibc. */
#include "compare.h"

#include <limits.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

enum { BUFFER_SIZE = 256 };

static void check(const char *format, const struct tm *tm, size_t size) {
  char around[BUFFER_SIZE + 3];
  char *ours = around + 1;
  char glibc[BUFFER_SIZE];
  memset(around, '@', sizeof around);
  size_t length = ours_strftime(ours, size, format, tm);
  size_t expected = strftime(glibc, size, format, tm);
  CHECK(length == expected && (!length || strcmp(ours, glibc) == 0),
        "\"%s\" of " TM_FORMAT ": \"%.*s\", not \"%.*s\"", format, TM_FIELDS(*tm), (int)length,
        ours, (int)expected, glibc);
  assert_int_equal(ours[-1], '@');
  assert_int_equal(ours[size], '@');
  if (length) assert_int_equal(ours[length + 1], '@');
}

/* Half are real times, and half are any fields that glibc's int arithmetic survives. */
static struct tm random_input(uint64_t *seed) {
  static const char *const zones[] = {NULL, "", "ChST", "+0545"};
  struct tm tm = random_tm(seed, 31);
  if (random_below(seed, 2)) {
    time_t time = random_sized(seed, 30, 40);
    gmtime_r(&time, &tm);
  } else {
    tm.tm_wday %= 300; /* glibc's ISO weeks allow for no more. */
    tm.tm_yday = abs(tm.tm_yday);
  }
  tm.tm_gmtoff = random_sized(seed, 1, 20);
  tm.tm_zone = zones[random_below(seed, COUNT_OF(zones))];
  return tm;
}

static bool differs_on_purpose(const char *format, int conversion, const struct tm *tm) {
  bool usual_date = tm->tm_year >= -1900 && (unsigned)tm->tm_mon < 99 && (unsigned)tm->tm_mday < 99;
  bool is_narrow = strchr(format, '1') && !strchr(format, '3');
  if (is_narrow && conversion && strchr("CdegHIjklMmSUVWy", conversion)) return true;
  switch (conversion) {
  case '+': return true;
  case 'b':
  case 'h': return strchr(format, '#') && strchr(format, 'E');
  case 'C': return tm->tm_year >= -1900 && tm->tm_year < -900;
  case 'F': return strchr(format, '0') && !usual_date;
  case 'z': return strpbrk(format, "123456789");
  default: return false;
  }
}

/* Every ASCII character as a conversion, with every combination of flags, width and modifier. */
CASE(every_conversion) {
  static const char *const flags[] = {"", "_", "-", "0", "^", "#", "^#", "0_", "-^0"};
  static const char *const widths[] = {"", "1", "3", "6", "13", "30"};
  static const char *const modifiers[] = {"", "E", "O"};
  uint64_t seed = 7;
  for (size_t i = 0; i < COUNT_OF(flags) * COUNT_OF(widths) * COUNT_OF(modifiers); i++) {
    const char *flag = flags[i % COUNT_OF(flags)];
    const char *width = widths[i / COUNT_OF(flags) % COUNT_OF(widths)];
    const char *modifier = modifiers[i / COUNT_OF(flags) / COUNT_OF(widths)];
    for (int conversion = 0; conversion < 128; conversion++) {
      char format[16];
      snprintf(format, sizeof format, "%%%s%s%s%c", flag, width, modifier, conversion);
      for (int n = i ? 40 : 4000; n > 0; n--) {
        struct tm tm = random_input(&seed);
        if (!differs_on_purpose(format, conversion, &tm)) check(format, &tm, BUFFER_SIZE);
      }
    }
  }
}

CASE(weeks_of_a_whole_era) {
  for (time_t time = 0; time < 146097LL * 86400; time += 86400) {
    struct tm tm;
    check("%G %g %V %U %W %u %w %j", gmtime_r(&time, &tm), BUFFER_SIZE);
  }
}

CASE(every_buffer_size) {
  static const char *const formats[] = {"",
                                        "plain",
                                        "%Y-%m-%dT%H:%M:%SZ",
                                        "%F %T%z",
                                        "%FT%H:%M:%SZ%%",
                                        "%F%%T",
                                        "%Y-%m-%d %H:%M",
                                        "%F",
                                        "%c",
                                        "%^20c|%_5d%%",
                                        "%A, %d %B %Y %Z",
                                        "%d%m%y%H%M%S"};
  uint64_t seed = 8;
  for (int i = 0; i < 4000; i++) {
    struct tm tm = random_input(&seed);
    for (size_t size = 0; size < 48; size++) check(formats[i % COUNT_OF(formats)], &tm, size);
  }
  check("%99999999999999999999d", &(struct tm){0}, BUFFER_SIZE);
}

/* Each kind of conversion meets each other kind, and the end of the buffer. */
CASE(mixed_formats) {
  static const char *const parts[] = {
      "%a", "%A",   "%b",  "%B",  "%c", "%d",    "%D",  "%e",  "%F",   "%H",   "%I",  "%j",  "%m",
      "%M", "%p",   "%r",  "%R",  "%S", "%T",    "%y",  "%Y",  "%z",   "%Z",   "%%",  "%s",  "%q",
      " ",  "\xff", "%-d", "%^a", "%x", "%FT%T", "%-j", "%_V", "%^9B", "%10c", "%#Z", "%0e", "%G"};
  uint64_t seed = 9;
  for (int i = 0; i < 200000; i++) {
    char format[48];
    char *end = format;
    for (int n = random_below(&seed, 8); n >= 0; n--)
      end = stpcpy(end, parts[random_below(&seed, COUNT_OF(parts))]);
    time_t time = random_sized(&seed, 30, 38);
    struct tm tm;
    gmtime_r(&time, &tm);
    tm.tm_gmtoff = random_sized(&seed, 10, 18);
    tm.tm_zone = i % 3 ? "Ch%T" : "";
    check(format, &tm, (size_t)random_below(&seed, 80));
  }
}

CASE(every_offset_up_to_a_day) {
  for (long offset_s = -86401; offset_s <= 86401; offset_s++)
    check("%z", &(struct tm){.tm_gmtoff = offset_s}, BUFFER_SIZE);
}

CASE(every_year_of_up_to_five_digits) {
  for (int year = 0; year < 10100; year++)
    check("%Y %y %F %j %d %e %H %I %p %M %S",
          &(struct tm){year % 101, year % 67, year % 71, year % 73, year % 13, year - 1900, 0,
                       year % 400},
          BUFFER_SIZE);
}

/* glibc's sums overflow here. */
CASE(weeks_of_extreme_members) {
  char text[BUFFER_SIZE];
  ours_strftime(text, sizeof text, "%u %U %W",
                &(struct tm){.tm_wday = INT_MAX, .tm_yday = INT_MIN});
  assert_string_equal(text, "1 -613566755 -306783377");
  ours_strftime(text, sizeof text, "%u %U %W", &(struct tm){.tm_wday = 1, .tm_yday = INT_MAX});
  assert_string_equal(text, "1 306783379 306783379");
}

/* Nothing of it is written, so the buffer need not be as large as it claims. */
CASE(a_width_beyond_int_fits_no_buffer) {
  char text[BUFFER_SIZE];
  assert_int_equal(ours_strftime(text, SIZE_MAX, "%99999999999d", &(struct tm){0}), 0);
  assert_int_equal(ours_strftime(text, SIZE_MAX, "%2147483647a", &(struct tm){0}), 0);
}

static void expect(const char *format, int64_t year, const char *expected) {
  struct tm tm = {.tm_year = (int)(year - 1900), .tm_mday = 2, .tm_wday = 2, .tm_gmtoff = 19800};
  char text[BUFFER_SIZE];
  assert_int_equal(ours_strftime(text, sizeof text, format, &tm), strlen(expected));
  assert_string_equal(text, expected);
}

CASE(deliberate_differences) {
  expect("%+4Y %+5Y %+6G %+3C%y", 1970, "1970 +1970 +01970 +1970");
  expect("%+4Y %+C", 270, "0270 02");
  expect("%+4Y %+C %+10F", 12345, "+12345 +123 +12345-01-02");
  expect("%+12F %+3d", 2024, "+02024-01-02 002");
  expect("%+6Y %012F", -5, "-00005 -00005-01-02");
  expect("%C%y", 335, "0335");
  expect("%01C %1d %1e %2j %01m %1y", 405, "4 2 2 01 1 5");
  expect("%#Eb", 2024, "%#Eb");
  expect("%7z", 2024, "  +0530");
  expect("%Y %C", INT_MAX + 1900LL, "2147485547 21474855");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_conversion),
      cmocka_unit_test(weeks_of_a_whole_era),
      cmocka_unit_test(every_buffer_size),
      cmocka_unit_test(mixed_formats),
      cmocka_unit_test(every_offset_up_to_a_day),
      cmocka_unit_test(every_year_of_up_to_five_digits),
      cmocka_unit_test(weeks_of_extreme_members),
      cmocka_unit_test(a_width_beyond_int_fits_no_buffer),
      cmocka_unit_test(deliberate_differences),
  };
  use_zone("<+03>-3");
  return cmocka_run_group_tests(tests, NULL, NULL);
}
