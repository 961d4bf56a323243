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
  KIND_CHARACTER, /* %n, %t and %%. */
  KIND_COMPOSITE, /* Short for several others, as %T is for %H:%M:%S. */
  KIND_PREFIX,    /* Not a conversion, but a flag, a digit of the width or a modifier. */
};

/* What a number or a name stands for. */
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
  HALF_DAY,   /* 0 before noon, and then 1. */
  SHORT_YEAR, /* The last two digits. */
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
  PAD = 1,       /* One of the flags _ - 0 +. */
  PLUS = 2,      /* The last of those was +. */
  UPPER = 4,     /* The flag ^. */
  SWAP_CASE = 8, /* The flag #. */
  WIDTH = 16,
  MODIFIER_E = 32,
  MODIFIER_O = 64,
  MODIFIERS = MODIFIER_E | MODIFIER_O,
  CASE_OR_WIDTH = UPPER | SWAP_CASE | WIDTH, /* These change text after it has been written. */
};

/* A row of the table. Most members have 32 bits, which a GPU need not unpack. */
struct conversion {
  alignas(16) uint32_t quantity; /* An enum quantity, for a number or a name. */
  /* A value from 0 to word_count - 1 is written as __gputime_words[first_word + value]. */
  uint32_t word_count;
  union {
    uint32_t first_word;
    uint32_t flag_padding; /* Of a flag with PAD: the run of words that it asks for. */
  };
  uint32_t kind;  /* An enum kind. */
  uint32_t width; /* The least characters of a number that has no prefix. */
  union {
    uint32_t padding;      /* Of a number: its run of words. Only SPACE_PADDED pads with spaces. */
    uint32_t is_full_name; /* Of a name: whether its ending is written too. */
    uint32_t character;    /* Of %n, %t and %%. */
    uint32_t composite;    /* An index into __gputime_composites. */
    uint32_t flags;        /* Of a prefix's character: the bits that it sets. */
  };
  uint16_t origin;    /* The number that is written for a value of 0, such as 1900 for a year. */
  uint16_t modifiers; /* Those that it takes. */
  /* A name's values, or the numbers that strptime accepts. Both are 0 for %C, %G and %Y. */
  uint16_t least, most;
};

/* The row for each ASCII character that may follow a '%'. */
extern const GPUTIME_ARCH_CONSTANT struct conversion __gputime_conversions[128];

/* The formats that composites stand for. Each starts with a '%', and has no prefix or composite. */
extern const char __gputime_composites[6][24];

/* All characters beyond ASCII share the last row, which is that of an unknown conversion. */
GPUTIME_INLINE struct conversion conversion_of(uint32_t c) {
  return __gputime_conversions[c < 127 ? c : 127];
}

/* What stands between a '%' and its conversion's letter. */
struct prefix {
  uint32_t flags;   /* PAD, UPPER and the like. */
  uint32_t padding; /* With PAD, the run of words that the last such flag asks for. Otherwise 0. */
  int width;        /* 0 for none, and INT32_MAX for any that is near that or beyond. */
};

/* A conversion as a format spells it. */
struct spelling {
  struct prefix prefix;
  const char *last;             /* Where its letter is, which may be the format's NUL. */
  uint32_t letter;              /* *last */
  struct conversion conversion; /* The letter's row. */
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

/* Takes the letter as part of the prefix, and reads the next. Flags come first, then a width, then
 * one modifier. A letter that is out of that order stays, and the result is false. */
GPUTIME_INLINE bool add_to_prefix(struct spelling *it) {
  struct prefix *prefix = &it->prefix;
  bool has_width = prefix->flags & WIDTH, has_modifier = prefix->flags & MODIFIERS;
  uint32_t flags = (has_width & (it->letter == '0')) ? WIDTH : it->conversion.flags;
  if (has_modifier | (has_width & !(flags & (WIDTH | MODIFIERS)))) return false;
  uint32_t width = (uint32_t)prefix->width;
  uint32_t longer = width < INT32_MAX / 10 ? 10 * width + (it->letter - '0') : INT32_MAX;
  prefix->width = (int)(flags & WIDTH ? longer : width);
  prefix->padding = flags & PAD ? it->conversion.flag_padding : prefix->padding;
  /* A later padding flag undoes a +. */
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

/* Its kind after a prefix with these flags. It is unknown if it does not take the modifier, or if
 * the prefix was out of order and so ended on a letter of KIND_PREFIX. */
GPUTIME_INLINE enum kind kind_of(struct conversion conversion, uint32_t flags) {
  bool is_refused = flags & MODIFIERS & ~conversion.modifiers;
  return (is_refused | (conversion.kind == KIND_PREFIX)) ? KIND_UNKNOWN : conversion.kind;
}

/* Whether a format's character stands for itself. */
GPUTIME_INLINE bool is_literal(uint32_t c) { return (c != '%') & (c != 0); }

#endif
