/* What the zone reader makes of values of TZ, good and bad. */
#include "compare.h"
#include "util/files.h"
#include "worker/zone/table.h"
#include "worker/zone/tzif.h"
#include "worker/zone/zone.h"

#include <sys/stat.h>
#include <unistd.h>

#define HEADER(version, transitions, types, name_bytes) \
  "TZif" version "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"       \
  "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0" transitions "\0\0\0" types "\0\0\0" name_bytes
#define EMPTY_BLOCK(version) HEADER(version, "\0", "\0", "\0")
#define LMT_AND_CET "\0\0\0\52\0\0\0\0\16\20\0\4LMT\0CET\0"
#define RULE "\nCET-1CEST,M3.5.0,M10.5.0/3\n"

/* LMT until 1000 s, and then CET, in a file of version 2 or later. A footer must follow. */
#define HISTORY(version) \
  EMPTY_BLOCK(version) HEADER(version, "\1", "\2", "\10") "\0\0\0\0\0\0\3\350\1" LMT_AND_CET
static const char file[] = HISTORY("2") RULE;
enum { FILE_SIZE = sizeof file - 1, DATA_AT = 88 };

static char folder[] = "/tmp/gputime-zones-XXXXXX";

static int make_zone_folder([[maybe_unused]] void **state) {
  if (!mkdtemp(folder) || chdir(folder) != 0) return -1;
  FILE *out = fopen("Town", "wb");
  if (!out) return -1;
  fwrite(file, 1, FILE_SIZE, out);
  return fclose(out) || setenv("TZDIR", folder, 1);
}

static int remove_zone_folder([[maybe_unused]] void **state) {
  return unlink("Town") || rmdir(folder);
}

/* Checks the name of standard time, and that there is either no warning or one line of it. */
static void expect(const char *tz, const char *name, const char *warning) {
  char *said;
  struct gputime_zone *zone = zone_load(tz, &said);
  assert_string_equal(zone->types[zone->latest_type[0]].name, name);
  CHECK(warning ? said && strstr(said, warning) && !strchr(said, '\n') : !said, "TZ=%s warned: %s",
        tz ? tz : "(unset)", said ? said : "nothing");
  free(said);
  free(zone);
}

CASE(names_paths_and_rules) {
  char path[sizeof folder + sizeof ":/Town"];
  snprintf(path, sizeof path, ":%s/Town", folder);
  expect("Town", "CET", NULL);
  expect(":Town", "CET", NULL);
  expect(path, "CET", NULL);
  expect(path + 1, "CET", NULL);
  expect(":JST-9", "JST", NULL);
}

CASE(utc_needs_no_file) {
  expect("", "UTC", NULL);
  expect(":", "UTC", NULL);
  expect("UTC", "UTC", NULL);
  expect("Etc/UTC", "UTC", NULL);
}

CASE(anything_else_is_utc_and_one_line) {
  expect("town", "UTC", "no time zone \"town\", so local time is UTC");
  expect("Town ", "UTC", "no time zone \"Town \"");
  expect("Town\nmore", "UTC", "No such file");
  expect(".", "UTC", "Is a directory");
  expect("/dev/null", "UTC", "not in TZif format");
  expect("+02:00", "UTC", "three letters");
  expect("CET-25", "UTC", "up to 24 hours");
  expect("CET-1CEST,M13.1.0,M10.5.0", "UTC", "two dates");
  expect("CET-1CEST,M3.5.0", "UTC", "two dates");
  expect("ABCDEFGHIJKLMNOPQRS1", "UTC", "too long");
}

CASE(a_pipe_with_no_writer_does_not_stall) {
  assert_int_equal(mkfifo("Pipe", 0600), 0);
  expect("Pipe", "UTC", "not in TZif format");
  assert_int_equal(unlink("Pipe"), 0);
}

/* Settings with CRLF line ends leave a CR, which would make the line overwrite itself. */
CASE(stray_characters_show_in_the_warning) {
  expect("Town\r", "UTC", "no time zone \"Town\\r\", so");
  expect("Town\r", "UTC", "/Town\\r: No such file");
  expect("Town\n\t\33\177", "UTC", "\"Town\\n\\t\\x1B\\x7F\"");
  expect("Zürich", "UTC", "\"Zürich\"");
  expect("JST-9 ", "UTC", "white space");
  expect("CET-1CEST,M3.5.0,M10.5.0/3\r", "UTC", "white space");
}

CASE(unset_means_the_system_zone) {
  unsetenv("TZ");
  tzset();
  expect(NULL, tzname[0], NULL);
}

/* A slim file lists no change that its rule implies. */
CASE(the_rule_starts_at_the_last_transition) {
  struct tm tm;
  use_zone("Town");
  assert_int_equal(ours_localtime_r(&(time_t){999}, &tm)->tm_gmtoff, 42);
  assert_int_equal(ours_localtime_r(&(time_t){1000}, &tm)->tm_gmtoff, 3600);
  assert_int_equal(ours_localtime_r(&(time_t){180LL * 86400}, &tm)->tm_gmtoff, 7200);
  assert_int_equal(ours_localtime_r(&(time_t){-180LL * 86400}, &tm)->tm_gmtoff, 42);
}

/* Checks the offsets in July of 1969 and of 1970. */
static void expect_offsets(const char *bytes, size_t size, long before_s, long after_s) {
  FILE *out = create_file("Other");
  assert_int_equal(fwrite(bytes, 1, size, out), size);
  assert_int_equal(fclose(out), 0);
  use_zone("Other");
  assert_int_equal(unlink("Other"), 0);
  struct tm tm;
  assert_int_equal(ours_localtime_r(&(time_t){-180LL * 86400}, &tm)->tm_gmtoff, before_s);
  assert_int_equal(ours_localtime_r(&(time_t){185LL * 86400}, &tm)->tm_gmtoff, after_s);
}
#define EXPECT_OFFSETS(bytes, ...) expect_offsets(bytes, sizeof(bytes) - 1, __VA_ARGS__)

CASE(every_version_and_shape_of_file) {
  EXPECT_OFFSETS(HEADER("\0", "\1", "\2", "\10") "\0\0\3\350\1" LMT_AND_CET, 42, 3600);
  EXPECT_OFFSETS(HISTORY("2") "\n\n", 42, 3600);
  EXPECT_OFFSETS(HISTORY("3") "\nCET-1CEST,0/0,J365/25\n", 42, 7200);
  EXPECT_OFFSETS(HISTORY("4") RULE "A later version may append data.", 42, 7200);
  /* With no transition, the rule holds throughout. */
  EXPECT_OFFSETS(EMPTY_BLOCK("2") HEADER("2", "\0", "\2", "\10") LMT_AND_CET RULE, 7200, 7200);
  /* The first type holds before the first transition, even if it is daylight time. */
  EXPECT_OFFSETS(
      HEADER("\0", "\1", "\2", "\10") "\0\0\3\350\1\0\0\34\40\1\0\0\0\16\20\0\4DST\0CET\0", 7200,
      3600);
}

static void expect_refusal(size_t size, size_t at, uint8_t byte, const char *cause) {
  uint8_t bytes[sizeof file];
  memcpy(bytes, file, sizeof file);
  bytes[at] = byte;
  struct gputime_zone *zone = malloc(ZONE_MAX_SIZE);
  zone_begin(zone);
  const char *error = zone_add_tzif(zone, bytes, size);
  free(zone);
  CHECK(error && strstr(error, cause), "byte %zu of %zu: %s", at, size, error ? error : "");
}

CASE(damaged_files_name_the_cause) {
  for (size_t size = 0; size < FILE_SIZE; size++) expect_refusal(size, 0, 'T', "");
  expect_refusal(FILE_SIZE, DATA_AT - 13, 1, "leap seconds");
  expect_refusal(FILE_SIZE, DATA_AT - 12, 255, "cut short");
  expect_refusal(FILE_SIZE, DATA_AT, 1, "last transition is out of range");
  expect_refusal(FILE_SIZE, DATA_AT + 8, 2, "kind of local time is missing");
  expect_refusal(FILE_SIZE, DATA_AT + 9, 1, "offset is out of range");
  expect_refusal(FILE_SIZE, DATA_AT + 14, 8, "abbreviation is missing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_paths_and_rules),
      cmocka_unit_test(utc_needs_no_file),
      cmocka_unit_test(anything_else_is_utc_and_one_line),
      cmocka_unit_test(a_pipe_with_no_writer_does_not_stall),
      cmocka_unit_test(stray_characters_show_in_the_warning),
      cmocka_unit_test(unset_means_the_system_zone),
      cmocka_unit_test(the_rule_starts_at_the_last_transition),
      cmocka_unit_test(every_version_and_shape_of_file),
      cmocka_unit_test(damaged_files_name_the_cause),
  };
  return cmocka_run_group_tests(tests, make_zone_folder, remove_zone_folder);
}
