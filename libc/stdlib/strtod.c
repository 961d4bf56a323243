/* Reading real numbers. The host does it, since rounding them right takes large tables. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../stdio/reply.h"

/* How much of the text could be part of a number. Only that is sent, as the rest may be
 * megabytes. */
static size_t longest_number(const char *text) {
  size_t size = 0;
  while (isspace(text[size])) size++;
  while (isalnum(text[size]) || (text[size] && strchr("+-.(_)", text[size]))) size++;
  return size;
}

[[gnu::noinline]] static double parse(const char *text, char **end, bool as_float) {
  gputime_parsed_real parsed = {};
  size_t size = longest_number(text);
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_PARSE_REAL);
    gputime_letter_word(&letter, as_float);
    gputime_letter_bytes(&letter, text, size);
    gputime_letter_ask(&letter);
    reply_read(&(struct reply){&letter}, &parsed, sizeof parsed);
    gputime_letter_close(&letter);
  }
  if (parsed.is_out_of_range) errno = ERANGE;
  if (end) *end = (char *)text + parsed.length;
  return parsed.value;
}

double strtod(const char *restrict text, char **restrict end) { return parse(text, end, false); }

float strtof(const char *restrict text, char **restrict end) {
  return (float)parse(text, end, true);
}

double atof(const char *text) { return strtod(text, nullptr); }
