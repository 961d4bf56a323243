/* strftime in the C locale. Nothing recurses, so that a kernel's stack size stays known.
 *
 * A GPU thread spends tens of cycles on a branch, taken or not. So put_as_word() writes most
 * conversions with none, as one word from a table, and put_any() writes the rest. For the same
 * reason, conditions are joined by & and | rather than && and ||. */
#include "quantities.h"
#include "zone.h"

struct writer {
  struct text text;
  const char *format;   /* What is still to be written. */
  uint32_t format_char; /* *format, so that it is loaded only once. */
  bool has_weeks;       /* Whether find_weeks() has run. */

  /* For a composite, `format` moves to an inner format, such as "%H:%M:%S" for %T. Where that ends,
   * end_inner() applies the composite's case and width to all that it wrote. Other conversions that
   * need a case or a width get them the same way, through an empty inner format. */
  const char *outer_format;   /* What follows that conversion, or null outside an inner format. */
  struct prefix outer_prefix; /* That conversion's prefix. */
  uint32_t inner_start;       /* The text's length before that conversion. */
};

GPUTIME_INLINE void go_to(struct writer *out, const char *format) {
  out->format_char = (uint8_t)*(out->format = format);
}

/* Whether put_as_word() can write it, and has room for a word, a literal and the NUL. The table has
 * no other paddings for the three digits of %j. */
GPUTIME_INLINE bool is_word(const struct writer *out, const struct spelling *it, uint32_t value) {
  uint32_t heeded_flags = it->conversion.quantity == YEAR_DAY ? UPPER : UPPER | PAD;
  return (value < it->conversion.word_count) & !(it->prefix.flags & ~heeded_flags) &
         (out->text.size - out->text.length > sizeof(union word) + 1);
}

/* Also writes the character after the conversion, if that is literal. */
GPUTIME_INLINE void put_as_word(struct writer *out, const struct spelling *it, uint32_t value) {
  struct conversion conversion = it->conversion;
  /* Only numbers of two digits depend on their padding: the others always fill their width. */
  bool is_repadded = (it->prefix.padding != 0) & (conversion.width == 2);
  uint32_t first = is_repadded ? it->prefix.padding + conversion.origin : conversion.first_word;
  uint32_t after = (uint8_t)it->last[1], word = __gputime_words[first + value].bits;
  /* The flag ^ changes only weekdays and months, which come first. It leaves %P in lower case. */
  if (it->prefix.flags & UPPER) word &= first < HALF_DAYS ? ~(uint32_t)LOWER_CASE_BITS : ~0U;
  go_to(out, it->last + 1 + is_literal(after));

  /* `after` is stored even if it is no literal. What is written next, or the NUL, replaces it. */
  char *end = out->text.bytes + out->text.length;
  uint32_t length = length_of(word | 1); /* The 1 tells the compiler that no word is empty. */
  end[0] = (char)word, end[1] = (char)(word >> 8);
  if (word >> 16) end[2] = (char)(word >> 16), end[3] = (char)(word >> 24);
  end[length] = (char)after;
  out->text.length += length + is_literal(after);
}

/* Writes `c`, the format's next character, if it is literal. Doing so right after a conversion
 * takes no branch, where strftime's loop would take several. */
GPUTIME_INLINE void put_if_literal(struct writer *out, uint32_t c) {
  go_to(out, out->format + is_literal(c));
  put_char(&out->text, is_literal(c) ? c : 0);
}

GPUTIME_INLINE void put_string(struct text *text, const char *string, size_t most) {
#pragma nounroll
  for (; most && *string; most--, string++) put_char(text, (uint8_t)*string);
}

/* The flag + gives a sign to a year or a century that is wider than usual. */
GPUTIME_INLINE bool needs_plus(enum quantity quantity, int64_t value, int width) {
  if (quantity == CENTURY) return value >= 0 && (width > 2 || value > 99);
  return (quantity == YEAR || quantity == ISO_YEAR) && value >= 0 && (width > 4 || value > 9999);
}

/* The prefix's width and padding, where it has them, replace the conversion's own. */
GPUTIME_INLINE void put_any_number(struct text *text, struct conversion conversion,
                                   struct prefix prefix, int64_t value) {
  int width = prefix.padding == UNPADDED ? 0 : prefix.width ?: (int)conversion.width;
  if (prefix.flags & PLUS && needs_plus(conversion.quantity, value, width)) {
    put_char(text, '+');
    width--;
  }
  put_number(text, value, width,
             (prefix.padding ?: conversion.padding) == SPACE_PADDED ? ' ' : '0');
}

GPUTIME_INLINE void put_name(struct text *text, struct conversion conversion, uint32_t value) {
  uint32_t name = value <= conversion.most ? conversion.first_word + value : NO_NAME;
  /* NO_NAME has an empty ending. All three words are loaded before the first is stored. */
  const union word *ending = __gputime_endings[conversion.is_full_name ? name : NO_NAME].words;
  const uint32_t words[] = {__gputime_words[name].bits, ending[0].bits, ending[1].bits};
#pragma unroll
  for (int i = 0; i < 3; i++) put_word(text, words[i]);
}

/* A sign, and then hours and minutes as one number. end_inner() applies any width. */
GPUTIME_INLINE void put_utc_offset(struct text *text, struct conversion conversion,
                                   uint32_t padding, const struct tm *tm) {
  long offset_s = tm->tm_gmtoff;
  if (tm->tm_isdst < 0) return;
  uint64_t size_s = offset_s < 0 ? -(uint64_t)offset_s : (uint64_t)offset_s;
  put_char(text, offset_s < 0 ? '-' : '+');
  if (GPUTIME_UNLIKELY((size_s >= 100 * 3600ULL) | (padding != 0)))
    return put_any_number(text, conversion, (struct prefix){.padding = padding},
                          (int64_t)(size_s / 3600 * 100 + size_s / 60 % 60));
  const union word *pairs = &__gputime_words[ZERO_PADDED];
  uint32_t minutes = (uint32_t)size_s / 60;
  put_word(text, pairs[minutes / 60].bits | pairs[minutes % 60].bits << 16);
}

static const char *zone_name_of(const struct tm *tm) {
  if (tm->tm_zone && *tm->tm_zone) return tm->tm_zone;
  return tm->tm_isdst < 0 ? "" : tm->tm_isdst > 1 ? "?" : latest_zone_type(tm->tm_isdst)->name;
}

/* mktime needs many registers, which the other conversions should not pay for. */
[[gnu::noinline]] static int64_t seconds_since_epoch(const struct tm *tm) {
  struct tm copy = *tm;
  return mktime(&copy);
}

/* It leaves format_char as it was. */
GPUTIME_INLINE void begin_inner(struct writer *out, const char *format, struct prefix prefix) {
  out->outer_format = out->format;
  out->outer_prefix = prefix;
  out->inner_start = out->text.length;
  out->format = format;
}

/* Every composite's format starts with a '%', which format_char still holds. */
GPUTIME_INLINE void begin_composite(struct writer *out, const struct spelling *it, int tm_year) {
  struct prefix prefix = it->prefix;
  begin_inner(out, __gputime_composites[it->conversion.composite], prefix);
  if (GPUTIME_LIKELY((it->letter != 'F') | (prefix.padding != ZERO_PADDED))) return;
  /* POSIX gives the year of %F the flags 0 and +, and the width that "-mm-dd" leaves over. */
  prefix.width -= 6;
  put_any_number(&out->text, conversion_of('Y'), prefix, tm_year + 1900LL);
  go_to(out, out->format + 2); /* Past the "%Y". */
}

/* Writes any conversion with any prefix, or for a composite only begins to. */
GPUTIME_INLINE void put_any(struct writer *out, const struct spelling *it,
                            const int values[QUANTITIES], const struct tm *tm) {
  struct text *text = &out->text;
  struct conversion conversion = it->conversion;
  struct prefix prefix = it->prefix;
  enum kind kind = kind_of(conversion, prefix.flags);
  const char *percent = out->format;
  out->format = it->last + (it->letter != 0);
  if (kind == KIND_COMPOSITE) return begin_composite(out, it, values[YEAR]);
  /* A number pads itself, except that with the flag - it is padded as text is. */
  if (((prefix.flags & CASE_OR_WIDTH) != 0) &
      ((kind != KIND_NUMBER) | (prefix.padding == UNPADDED)))
    begin_inner(out, "", prefix);

  uint32_t after = (uint8_t)*out->format;
  switch (kind) {
  case KIND_NUMBER:
    put_any_number(text, conversion, prefix,
                   unwrapped_value(values, conversion.quantity) + conversion.origin);
    break;
  case KIND_NAME: put_name(text, conversion, (uint32_t)values[conversion.quantity]); break;
  case KIND_UTC_OFFSET: put_utc_offset(text, conversion, prefix.padding, tm); break;
  case KIND_ZONE_NAME: put_string(text, zone_name_of(tm), SIZE_MAX); break;
  case KIND_EPOCH_SECONDS: put_number(text, seconds_since_epoch(tm), 0, ' '); break;
  case KIND_CHARACTER: put_char(text, conversion.character); break;
  default: put_string(text, percent, (size_t)(it->last + 1 - percent)); /* Unknown, so copied. */
  }
  put_if_literal(out, after);
}

/* The flag ^ asks for upper case. So does # for weekdays and months, but for %p and %Z it asks for
 * lower case, and wins. %P is always in lower case. */
[[gnu::noinline]] static void change_case(char *start, const char *end, uint32_t letter,
                                          uint32_t flags) {
  enum kind kind = kind_of(conversion_of(letter), flags);
  bool swaps = flags & SWAP_CASE;
  bool lower =
      kind != KIND_UNKNOWN && (letter == 'P' || (swaps && (letter == 'p' || letter == 'Z')));
  bool upper = flags & UPPER || (swaps && kind == KIND_NAME);
  if (!lower && !upper) return;
  for (; start < end; start++)
    *start = (char)(lower ? to_lower((uint8_t)*start) : to_upper((uint8_t)*start));
}

/* Goes back to the outer format, just after the letter of the conversion that left it. */
GPUTIME_INLINE void end_inner(struct writer *out) {
  struct prefix prefix = out->outer_prefix;
  struct text *text = &out->text;
  go_to(out, out->outer_format);
  out->outer_format = nullptr;
  if (GPUTIME_LIKELY(!(prefix.flags & CASE_OR_WIDTH)) || text->length == text->size) return;
  if (prefix.flags & (UPPER | SWAP_CASE))
    change_case(text->bytes + out->inner_start, text->bytes + text->length,
                (uint8_t)out->format[-1], prefix.flags);
  pad_text(text, out->inner_start, prefix.width, prefix.padding == ZERO_PADDED ? '0' : ' ');
}

GPUTIME_INLINE void put_conversion(struct writer *out, int values[QUANTITIES],
                                   const struct tm *tm) {
  struct spelling it = begin_spelling(out->format);
  uint32_t value = (uint32_t)values[it.conversion.quantity];
  if (GPUTIME_LIKELY(is_word(out, &it, value))) return put_as_word(out, &it, value);

  /* It may be a word after all, once its prefix has been read and the weeks are known. */
  if ((it.conversion.kind == KIND_PREFIX) | (it.conversion.quantity >= ISO_WEEKDAY)) {
    if (it.conversion.kind == KIND_PREFIX) read_prefix(&it);
    if (GPUTIME_UNLIKELY((it.conversion.quantity >= ISO_WEEKDAY) & !out->has_weeks)) {
      find_weeks(values);
      out->has_weeks = true;
    }
    value = (uint32_t)values[it.conversion.quantity];
    if (is_word(out, &it, value)) return put_as_word(out, &it, value);
  }
  put_any(out, &it, values, tm);
}

GPUTIME_INLINE void put_literals(struct writer *out) {
  do {
    uint32_t c = out->format_char;
    go_to(out, out->format + 1);
    put_char(&out->text, c);
  } while (is_literal(out->format_char));
}

/* The parameters lack `restrict` on purpose. With it, the compiler would load what only rare
 * conversions need ahead of the loop, for every format. */
[[gnu::noinline]] size_t strftime(char *buffer, size_t size, const char *format,
                                  const struct tm *tm) {
  alignas(16) int values[QUANTITIES];
  struct writer out = {{buffer, usable_size(size)}, format, (uint8_t)*format};
  find_quantities(values, tm);
  for (;;) {
    /* As a `while`, this would be merged with the outer loop, at the cost of two more branches. */
    if (out.format_char == '%') {
      do put_conversion(&out, values, tm);
      while (out.format_char == '%');
    }
    if (out.format_char)
      put_literals(&out);
    else if (out.outer_format)
      end_inner(&out);
    else
      return end_text(&out.text);
  }
}
