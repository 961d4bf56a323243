/* The host's half of scanf, against one call of glibc's, on random formats and input. */
#include "check.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/launch.h>

#include "calendar/random.h"
#include "util/util.h"
#include "worker/scanf.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

enum { PARTS = 6, TEXT = 128 };

/* Where each pointer points. */
typedef union {
  long double aligned;
  char bytes[TEXT];
} targets[PARTS];

static void draw(uint64_t *seed, char *text, const char *const *parts, size_t count) {
  *text = 0;
  for (int n = random_below(seed, PARTS + 1); n > 0; n--)
    text = stpcpy(text, parts[random_below(seed, (int)count)]);
}

/* As the device would. Returns the conversion that was refused, or '\0'. */
static char scan(const char *input, const char *format, targets into, int *result) {
  uint64_t words[4 + 2 * TEXT / 8] = {GPUTIME_STRING, sizeof(long double)}, *end = words + 2;
  for (const char *const *text = (const char *[]){format, input, NULL}; *text; text++) {
    *end = strlen(*text);
    memcpy(end + 1, *text, *end);
    end += *end / 8 + 2;
  }
  char *reply;
  size_t reply_size;
  FILE *out = open_memstream(&reply, &reply_size);
  const char *refused = scan_formatted(out, &(struct letter){words, end}, result);
  fclose(out);
  uint64_t size;
  for (char *at = reply; memcpy(&size, at, sizeof size), size; at += sizeof size + size) {
    assert_in_range(size, 1, TEXT);
    memcpy(into++, at + sizeof size, size);
  }
  free(reply);
  return refused ? *refused : '\0';
}

static const char *const INPUTS[] = {" ",   "\n", "12", "-7",    "0x1F", "300", "1e3", ".5",
                                     "abc", "]",  "%",  "99999", ",",    "inf", "\xff"};

CASE(agrees_with_glibc) {
  static const char *const parts[] = {"%d",    "%hhd",    "%hu", "%li",  "%2x",  "%zu",
                                      "%*d",   "%f",      "%lg", "%3Lf", "%s",   "%2s",
                                      "%*s",   "%c",      "%3c", "%n",   "%hhn", "%[]a-c]",
                                      "%[^,]", "%*[^\n]", "%%",  " ",    ",",    "ab"};
  uint64_t seed = 1;
  for (int i = 0; i < 50000; i++) {
    char format[TEXT], input[TEXT];
    draw(&seed, format, parts, COUNT_OF(parts));
    draw(&seed, input, INPUTS, COUNT_OF(INPUTS));
    targets ours, theirs;
    memset(ours, 0, sizeof ours);
    memset(theirs, 0, sizeof theirs);
    int result;
    assert_false(scan(input, format, ours, &result));
    int expected =
        sscanf(input, format, theirs, theirs + 1, theirs + 2, theirs + 3, theirs + 4, theirs + 5);
    CHECK(result == expected && !memcmp((char *)ours, (char *)theirs, sizeof ours),
          "\"%s\" by \"%s\": %d, and glibc %d", input, format, result, expected);
  }
}

CASE(survives_any_format) {
  static const char *const parts[] = {"%", "%", "%", "*", "[", "^", "]",
                                      "l", "h", "L", "m", "$", "1", "0",
                                      "d", "s", "c", "n", "p", "f", "99999999999"};
  uint64_t seed = 2;
  int refusals = 0;
  for (int i = 0; i < 50000; i++) {
    char format[TEXT], input[TEXT];
    draw(&seed, format, parts, COUNT_OF(parts));
    draw(&seed, input, INPUTS, COUNT_OF(INPUTS));
    targets ours;
    int result;
    refusals += scan(input, format, ours, &result) == '%';
    assert_in_range(result + 1, 0, PARTS);
  }
  assert_in_range(refusals, 1000, 49000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_glibc),
                                     cmocka_unit_test(survives_any_format)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
