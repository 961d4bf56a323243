/* The names and the numbers that dates are written with in the C locale. */
#ifndef GPUTIME_CALENDAR_C_LOCALE_H
#define GPUTIME_CALENDAR_C_LOCALE_H

#include "text.h"

/* The table of words is a series of runs, which start at these places. */
enum {
  WEEKDAYS = 0, /* A name's word is its short form. */
  MONTHS = WEEKDAYS + 7,
  HALF_DAYS = MONTHS + 12,
  SMALL_HALF_DAYS = HALF_DAYS + 2,
  NO_NAME = SMALL_HALF_DAYS + 2, /* For a member that is out of range. */

  UNPADDED = NO_NAME + 1,           /* 0 to 99. */
  SPACE_PADDED = UNPADDED + 100,    /* The same, two wide. */
  ZERO_PADDED = SPACE_PADDED + 100, /* 00 to 99. */
  YEAR_DAYS = ZERO_PADDED + 100,    /* 000 to 399. */
  YEARS = YEAR_DAYS + 400,          /* 1900 to 2299. */
  WORDS = YEARS + 400,
};

/* Looking a number up takes fewer steps than dividing it into digits, and treats it like a name. */
extern const union word __gputime_words[WORDS];

/* What follows the short form in each full name. */
extern const union ending {
  char chars[8];
  union word words[2];
} __gputime_endings[NO_NAME + 1];

GPUTIME_INLINE bool is_digit(uint32_t c) { return c - '0' <= 9; }
GPUTIME_INLINE uint32_t to_lower(uint32_t c) { return c - 'A' < 26 ? c + ('a' - 'A') : c; }
GPUTIME_INLINE uint32_t to_upper(uint32_t c) { return c - 'a' < 26 ? c - ('a' - 'A') : c; }

#endif
