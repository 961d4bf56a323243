/* strptime against glibc. */
#include "compare.h"

#include <errno.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static const struct tm preset = {1, 2, 3, 4, 5, 106, 0, 154, -1, 60, "XYZ"};

/* Returns whether the input was accepted. */
static bool check_from(struct tm start, const char *input, const char *format) {
  struct tm ours = start;
  struct tm glibc = start;
  const char *end = ours_strptime(input, format, &ours);
  const char *expected = strptime(input, format, &glibc);
  CHECK(end == expected && same_tm(&ours, end ? &glibc : &start),
        "\"%s\" as \"%s\": %td " TM_FORMAT ", not %td " TM_FORMAT, input, format,
        end ? end - input : -1, TM_FIELDS(ours), expected ? expected - input : -1,
        TM_FIELDS(glibc));
  return end;
}

static bool check(const char *input, const char *format) {
  return check_from(preset, input, format);
}

static void random_format(uint64_t *seed, char *format) {
  static const char conversions[] = "aAbBcCdDeFgGhHIjklmMnprRsStTuUVwWxXyYzZ%";
  static const char separators[] = " /,\t";
  for (int count = 1 + random_below(seed, 5); count > 0; count--) {
    *format++ = '%';
    if (!random_below(seed, 8)) *format++ = "_-0^#"[random_below(seed, 5)];
    *format++ = conversions[random_below(seed, sizeof conversions - 1)];
    if (random_below(seed, 4)) *format++ = separators[random_below(seed, sizeof separators - 1)];
  }
  *format = '\0';
}

/* Where glibc runs off its table of months, or reads a sign or a huge time differently. */
static bool differs_on_purpose(const char *input, const char *format) {
  struct tm tm = preset;
  bool glibc_accepts = strptime(input, format, &tm);
  if (!glibc_accepts) return strpbrk(input, "+-") && strpbrk(format, "CcFsY");
  int year = tm.tm_year % 400 + 1900;
  int days = 365 + (year % 4 == 0 && (year % 100 || year % 400 == 0));
  if (tm.tm_yday < 0 || tm.tm_yday >= days || tm.tm_year <= -1900 || tm.tm_year > 5000000)
    return true;
  for (; strchr(format, 's') && *input; input++)
    if (strspn(input, "0123456789") > 14) return true;
  return false;
}

CASE(printed_and_damaged_times) {
  static const char damage[] = "0123456789 :+-ZaMp";
  uint64_t seed = 9;
  int accepted = 0;
  enum { CASES = 1000000 };
  use_zone("CET-1CEST,M3.5.0,M10.5.0/3");
  for (int i = 0; i < CASES; i++) {
    char format[32];
    char input[256];
    struct tm tm;
    time_t time = llabs(random_sized(&seed, 30, 38));
    random_format(&seed, format);
    size_t length = strftime(input, sizeof input, format, localtime_r(&time, &tm));
    if (i % 2) input[random_below(&seed, (int)length)] = damage[random_below(&seed, sizeof damage)];
    if (!differs_on_purpose(input, format)) accepted += check(input, format);
  }
  assert_in_range(accepted, CASES / 2, CASES * 9 / 10);
}

/* Most programs start from zeros, where the day of the month is out of range. */
CASE(partial_dates_from_zeros) {
  static const char parts[] = "aCdjmuUWyY";
  const struct tm date = {.tm_year = 124, .tm_mon = 2, .tm_mday = 5, .tm_wday = 2, .tm_yday = 64};
  for (int i = 0; i < 1000; i++) {
    char format[16];
    char input[32];
    snprintf(format, sizeof format, "%%%c %%%c %%%c", parts[i / 100], parts[i / 10 % 10],
             parts[i % 10]);
    strftime(input, sizeof input, format, &date);
    assert_true(check_from((struct tm){0}, input, format));
  }
}

CASE(chosen_inputs) {
  static const char *const offsets[] = {"Z",    "z",     "+05",    "-0530",  " +05:30", "+5",
                                        "+053", "+05:3", "+05:",   "+0560",  "+9959",   "+05301",
                                        "05",   "-",     "+05:x0", "+:0530", ""};
  for (size_t i = 0; i < COUNT_OF(offsets); i++) check(offsets[i], "%z");
  assert_true(check("sEPTEMBERtuesd", "%b%A"));
  assert_true(check("20 24 02 7 Mar", "%EC %y %Om %OH %Ob"));
  assert_true(check("12:00 am", "%I:%M %p"));
  assert_false(check("1", "%"));
  assert_false(check("1", "%E"));
  assert_false(check("1", "%Ed"));
  assert_false(check("1", "%q"));
}

CASE(a_mismatch_leaves_errno_alone) {
  errno = 0;
  assert_null(ours_strptime("99999999999999999", "@%s", &(struct tm){0}));
  assert_int_equal(errno, 0);
}

CASE(round_trips) {
  static const char *const formats[] = {"%+12Y-%m-%d %T", "%12Y %j %r", "%12Y %U %a %R:%S",
                                        "%12Y %W %u %X", "%s"};
  uint64_t seed = 10;
  use_zone("UTC0");
  for (int i = 0; i < 200000; i++) {
    const char *format = formats[i % COUNT_OF(formats)];
    time_t time = random_sized(&seed, 30, 56);
    struct tm tm;
    char text[64];
    size_t length = ours_strftime(text, sizeof text, format, ours_gmtime_r(&time, &tm));
    struct tm parsed = {0};
    assert_ptr_equal(ours_strptime(text, format, &parsed), text + length);
    assert_int_equal(parsed.tm_wday, tm.tm_wday);
    assert_int_equal(parsed.tm_yday, tm.tm_yday);
    assert_int_equal(ours_timegm(&parsed), time);
  }
}

CASE(deliberate_differences) {
  struct tm tm = preset;
  assert_null(ours_strptime("2023 366", "%Y %j", &tm));
  assert_null(ours_strptime("2023 00 Mon", "%Y %W %a", &tm));
  assert_null(ours_strptime("18446744073709551616", "%s", &tm));
  assert_null(ours_strptime("99999999999", "%11Y", &tm));
  assert_true(same_tm(&tm, &preset));
  assert_string_equal(ours_strptime("-044123", "%4Y", &tm), "123");
  assert_int_equal(tm.tm_year, -44 - 1900);
  assert_string_equal(ours_strptime("24", "%Ey", &tm), "");
  assert_int_equal(tm.tm_year, 124);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(printed_and_damaged_times),
      cmocka_unit_test(partial_dates_from_zeros),
      cmocka_unit_test(chosen_inputs),
      cmocka_unit_test(a_mismatch_leaves_errno_alone),
      cmocka_unit_test(round_trips),
      cmocka_unit_test(deliberate_differences),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
