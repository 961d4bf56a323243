/* The names and the numbers that dates are written with in the C locale. */
#ifndef GPUTIME_CALENDAR_C_LOCALE_H
#define GPUTIME_CALENDAR_C_LOCALE_H

#include "text.h"

/* __gputime_words is a series of runs, which start at these indexes. */
enum {
  WEEKDAYS = 0,                    /* Sun to Sat. */
  MONTHS = WEEKDAYS + 7,           /* Jan to Dec. */
  HALF_DAYS = MONTHS + 12,         /* AM and PM. */
  LOWER_HALF_DAYS = HALF_DAYS + 2, /* am and pm. */
  NO_NAME = LOWER_HALF_DAYS + 2,   /* "?", for a member that is out of range. */

  UNPADDED = NO_NAME + 1,           /* 0 to 99. */
  SPACE_PADDED = UNPADDED + 100,    /* The same, two wide. */
  ZERO_PADDED = SPACE_PADDED + 100, /* 00 to 99. */
  YEAR_DAYS = ZERO_PADDED + 100,    /* 000 to 399. */
  YEARS = YEAR_DAYS + 400,          /* 1900 to 2299. */
  WORDS = YEARS + 400,
};

/* Short names and small numbers, spelled out. Looking a number up takes fewer steps than dividing
 * it into digits, and lets the same code write both. */
extern const union word __gputime_words[WORDS];

/* The rest of each full name, such as "uary", at the same index as its short form. */
extern const union ending {
  char chars[8];
  union word words[2];
} __gputime_endings[NO_NAME + 1];

/* The bits by which a word of three letters in lower case differs from the same in upper case. */
enum { LOWER_CASE_BITS = 0x202020 };

GPUTIME_INLINE bool is_digit(uint32_t c) { return c - '0' <= 9; }
GPUTIME_INLINE uint32_t to_lower(uint32_t c) { return c - 'A' < 26 ? c + ('a' - 'A') : c; }
GPUTIME_INLINE uint32_t to_upper(uint32_t c) { return c - 'a' < 26 ? c - ('a' - 'A') : c; }

#endif
