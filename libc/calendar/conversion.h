/* What each conversion of strftime and strptime means. It is a table rather than a switch, because
 * a GPU makes one load in less time than it takes to jump to a case and back. */
#ifndef GPUTIME_CALENDAR_CONVERSION_H
#define GPUTIME_CALENDAR_CONVERSION_H

#include <gputime/detail/arch.h>

#include "c_locale.h"

enum kind {
  KIND_UNKNOWN,
  KIND_NUMBER,
  KIND_NAME, /* Of a weekday, a month or a half of the day. */
  KIND_UTC_OFFSET,
  KIND_ZONE_NAME,
  KIND_EPOCH_SECONDS,
  KIND_CHARACTER,
  KIND_COMPOSITE, /* It stands for a format, which starts with a conversion and has no composite. */
  KIND_PREFIX,    /* No conversion yet, but a flag, a digit of the width or a modifier. */
};

/* What a number or a name tells. */
enum quantity {
  /* The members of struct tm, in their order. */
  SECOND,
  MINUTE,
  HOUR,
  MONTH_DAY,
  MONTH,
  YEAR,
  WEEKDAY,
  YEAR_DAY,
  /* Those that follow from the hour or the year. */
  HOUR_OF_12,
  HALF_DAY,
  SHORT_YEAR,
  CENTURY,
  /* Those of weeks. */
  ISO_WEEKDAY, /* Monday is 1, and Sunday 7. */
  SUNDAY_WEEK, /* Week 1 starts on the year's first Sunday. */
  MONDAY_WEEK,
  ISO_WEEK, /* Week 1 has the year's first Thursday. */
  ISO_YEAR, /* The year that such a week belongs to. */
  ISO_SHORT_YEAR,
  QUANTITIES,
};

/* What a prefix may hold. In the C locale, the two modifiers change nothing. */
enum {
  PAD = 1, /* One of the flags _ - 0 +. */
  PLUS = 2,
  UPPER = 4,     /* The flag ^. */
  SWAP_CASE = 8, /* The flag #. */
  WIDTH = 16,
  MODIFIER_E = 32,
  MODIFIER_O = 64,
  MODIFIERS = MODIFIER_E | MODIFIER_O,
};

/* A row of the table. Most members are whole words, which a GPU need not unpack. */
struct conversion {
  alignas(16) uint32_t quantity;
  uint32_t words;      /* A quantity from 0 to one less than this is written as a single word, */
  uint32_t first_word; /* which is this far into __gputime_words for 0. */
  uint32_t kind;
  uint32_t width; /* The least digits of a number. For a name, 1 if it is written in full. */
  /* A character itself; a composite's row in __gputime_composites; the bits that a prefix's part
   * sets; or for a number, the run of words that has its padding. */
  uint32_t detail;
  uint16_t origin;      /* The number that is written for a quantity of 0. */
  uint16_t modifiers;   /* Those that it takes. */
  uint16_t least, most; /* What strptime accepts. A year has no such range, and 0 here. */
};

extern const GPUTIME_ARCH_CONSTANT struct conversion __gputime_conversions[128];
extern const char __gputime_composites[6][24];

/* All characters beyond ASCII share the last row, which is that of an unknown conversion. */
GPUTIME_INLINE struct conversion conversion_of(uint32_t c) {
  return __gputime_conversions[c < 127 ? c : 127];
}

/* What stands between a '%' and its conversion's letter. */
struct prefix {
  uint32_t flags;
  uint32_t padding; /* With PAD, the run of words that the last such flag asks for. Otherwise 0. */
  int width;
};

/* A conversion as a format spells it. */
struct spelling {
  struct prefix prefix;
  const char *last; /* Where its letter is, which may be the format's NUL. */
  uint32_t letter;
  struct conversion conversion;
};

GPUTIME_INLINE void read_letter(struct spelling *it) {
  it->letter = (uint8_t)*++it->last;
  it->conversion = conversion_of(it->letter);
}

/* Reads the character after a '%'. If that is of KIND_PREFIX, read_prefix() does the rest. */
GPUTIME_INLINE struct spelling begin_spelling(const char *percent) {
  struct spelling it = {.last = percent};
  read_letter(&it);
  return it;
}

/* Flags come first, then a width, then one modifier. Returns false for what is out of that order.
 */
GPUTIME_INLINE bool add_to_prefix(struct spelling *it) {
  struct prefix *prefix = &it->prefix;
  bool has_width = prefix->flags & WIDTH, has_modifier = prefix->flags & MODIFIERS;
  uint32_t flags = (has_width & (it->letter == '0')) ? WIDTH : it->conversion.detail;
  if (has_modifier | (has_width & (flags < WIDTH))) return false;
  uint32_t width = (uint32_t)prefix->width;
  uint32_t longer = width < INT32_MAX / 10 ? 10 * width + (it->letter - '0') : INT32_MAX;
  prefix->width = (int)(flags & WIDTH ? longer : width);
  prefix->padding = flags & PAD ? it->conversion.first_word : prefix->padding;
  prefix->flags = (prefix->flags & ~(flags & PAD ? PLUS : 0U)) | flags;
  read_letter(it);
  return true;
}

GPUTIME_INLINE void read_prefix(struct spelling *it) {
  /* The first character costs less outside the loop, where the prefix is known to be empty. */
  add_to_prefix(it);
  while (GPUTIME_UNLIKELY(it->conversion.kind == KIND_PREFIX) && add_to_prefix(it)) {
  }
}

/* A conversion is unknown if its prefix is out of order, or has a modifier that it does not take.
 */
GPUTIME_INLINE enum kind kind_of(struct conversion conversion, uint32_t flags) {
  bool is_refused = flags & MODIFIERS & ~conversion.modifiers;
  return (is_refused | (conversion.kind == KIND_PREFIX)) ? KIND_UNKNOWN : conversion.kind;
}

/* Whether a format's character stands for itself. */
GPUTIME_INLINE bool is_literal(uint32_t c) { return (c != '%') & (c != 0); }

#endif
