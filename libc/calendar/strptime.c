/* strptime in the C locale. Nothing here recurses, so that a kernel's stack size stays known. As in
 * strftime.c, branches are few, because each costs a GPU thread tens of cycles.
 *
 * For that reason a mismatch only sets has_failed, and the reading goes on to the format's end. No
 * step passes the input's NUL, and what is stored after a mismatch is thrown away. */
#include "findings.h"

struct parser {
  const char *format, *input;       /* What is still to be read of each. */
  uint32_t format_char, input_char; /* *format and *input, so that each is loaded only once. */
  const char *outer_format;         /* What follows the composite that is being read, or null. */
  bool has_failed;
  struct findings findings;
};

GPUTIME_INLINE void go_to(struct parser *parser, const char *format) {
  parser->format_char = (uint8_t)*(parser->format = format);
}

GPUTIME_INLINE void advance(struct parser *parser, uint32_t count) {
  parser->input_char = (uint8_t)*(parser->input += count);
}

GPUTIME_INLINE bool is_space(uint32_t c) { return (c == ' ') | (c - '\t' <= '\r' - '\t'); }

GPUTIME_INLINE void skip_spaces(struct parser *parser) {
  while (GPUTIME_UNLIKELY(is_space(parser->input_char))) advance(parser, 1);
}

GPUTIME_INLINE bool accept(struct parser *parser, uint32_t c) {
  bool found = parser->input_char == c;
  if (found) advance(parser, 1);
  return found;
}

/* Returns -1 or 1 for a sign, and 0 for none. */
GPUTIME_INLINE int read_sign(struct parser *parser) {
  int sign = (parser->input_char == '+') - (parser->input_char == '-');
  if (sign) advance(parser, 1);
  return sign;
}

/* Appends the input's next character to `value`, if it is a digit and one is `wanted`. Returns
 * whether it did. */
GPUTIME_INLINE bool read_digit(struct parser *parser, int *value, bool wanted) {
  bool found = wanted & is_digit(parser->input_char);
  *value = found ? *value * 10 + (int)(parser->input_char - '0') : *value;
  if (found) advance(parser, 1);
  return found;
}

/* Reads up to `count` digits, stopping early once another would certainly exceed `most`. Returns
 * -1 if there are none or they exceed it anyway. */
GPUTIME_INLINE int64_t read_digits(struct parser *parser, int count, int64_t most) {
  int64_t value = is_digit(parser->input_char) ? 0 : -1;
#pragma nounroll
  for (; (count > 0) & (value * 10 <= most) & is_digit(parser->input_char);
       count--, advance(parser, 1))
    value = value * 10 + (parser->input_char - '0');
  return value <= most ? value : -1;
}

/* Reads a number that has a range, stopping early once another digit would certainly exceed it. It
 * is read_digits() for up to three digits, without the loop. */
GPUTIME_INLINE bool read_in_range(struct parser *parser, struct conversion conversion, int *value) {
  *value = 0;
  bool any = read_digit(parser, value, true);
  read_digit(parser, value, (conversion.width > 1) & (*value * 10 <= conversion.most));
  if (conversion.quantity == YEAR_DAY) read_digit(parser, value, *value * 10 <= conversion.most);
  bool fits = any & (*value >= conversion.least) & (*value <= conversion.most);
  *value -= conversion.origin;
  return fits;
}

/* Years and centuries may carry a sign. A field width counts it, and the usual length does not. */
GPUTIME_INLINE bool read_years(struct parser *parser, const struct spelling *it, int *value) {
  int sign = read_sign(parser), width = it->prefix.width;
  int64_t size = -1; /* Without the sign, or -1 for no number. */
  if (GPUTIME_LIKELY(!width)) {
    int usual = 0;
    bool any = is_digit(parser->input_char);
#pragma unroll
    for (int i = 0; i < 4; i++) /* Four digits for a year, and two for a century. */
      read_digit(parser, &usual, (i < 2) | (it->conversion.quantity == YEAR));
    size = any ? usual : -1;
  } else if (width > (sign != 0)) {
    size = read_digits(parser, width - (sign != 0), GPUTIME_TIME_MAX_S);
  }
  int64_t whole = (sign < 0 ? -size : size) - it->conversion.origin;
  *value = (int)whole;
  return (size >= 0) & (*value == whole);
}

GPUTIME_INLINE bool read_number(struct parser *parser, const struct spelling *it, int *value) {
  if (GPUTIME_UNLIKELY(it->conversion.quantity == ISO_YEAR)) { /* It sets no member. */
    bool any = is_digit(parser->input_char);
    while (is_digit(parser->input_char)) advance(parser, 1);
    return any;
  }
  skip_spaces(parser);
  return it->conversion.most ? read_in_range(parser, it->conversion, value)
                             : read_years(parser, it, value);
}

/* Reads a short or a full name in any case. Its first three letters tell which it is, or two for AM
 * and PM. The run of %P is not searched, so that conversion always fails, as in glibc. */
GPUTIME_INLINE bool read_name(struct parser *parser, struct conversion conversion, int *value) {
  bool is_half_day = conversion.quantity == HALF_DAY;
  uint32_t second = parser->input_char ? (uint8_t)parser->input[1] : 0;
  uint32_t third = second && !is_half_day ? (uint8_t)parser->input[2] : 0;
  /* LOWER_CASE_BITS turn no other character into a letter. */
  uint32_t start = parser->input_char | second << 8 | third << 16 | LOWER_CASE_BITS;

  /* Unrolled, this compares with constants. Trying them all keeps a GPU's lanes together. */
  uint32_t name = NO_NAME;
#pragma unroll
  for (uint32_t i = 0; i < LOWER_HALF_DAYS; i++)
    name = (__gputime_words[i].bits | LOWER_CASE_BITS) == start ? i : name;
  *value = (int)(name - conversion.first_word);
  if ((uint32_t)*value > conversion.most) return false;
  advance(parser, is_half_day ? 2 : 3);

  /* The rest of the name is taken only if it is all there. */
  const char *ending = __gputime_endings[name].chars;
  uint32_t length = 0;
  for (uint32_t c = parser->input_char; c && to_lower(c) == (uint8_t)ending[length];)
    c = (uint8_t)parser->input[++length];
  if (length && !ending[length]) advance(parser, length);
  return true;
}

/* localtime_r needs many registers, which the other conversions should not pay for. */
[[gnu::noinline]] static bool break_down(time_t time, struct tm *tm) {
  return localtime_r(&time, tm);
}

GPUTIME_INLINE bool read_seconds_since_epoch(struct parser *parser, struct tm *tm) {
  bool negative = accept(parser, '-');
  int64_t size_s = read_digits(parser, INT32_MAX, 2 * GPUTIME_TIME_MAX_S);
  /* After a failure these digits may be anything, and must not set errno. */
  if (parser->has_failed || size_s < 0 || is_digit(parser->input_char)) return false;
  return break_down(negative ? -size_s : size_s, tm);
}

/* Z, +hh, +hhmm or +hh:mm. */
GPUTIME_INLINE bool read_utc_offset(struct parser *parser, struct tm *tm) {
  skip_spaces(parser);
  tm->tm_gmtoff = 0;
  if (accept(parser, 'Z')) return true;
  int sign = read_sign(parser), hours = 0, minutes = 0;
  bool hours_begun = read_digit(parser, &hours, true);
  bool has_hours = read_digit(parser, &hours, hours_begun);
  if (parser->input_char == ':' && is_digit((uint8_t)parser->input[1])) advance(parser, 1);
  bool minutes_begun = read_digit(parser, &minutes, true);
  bool has_minutes = read_digit(parser, &minutes, minutes_begun);
  tm->tm_gmtoff = sign * (hours * 3600L + minutes * 60L);
  return (sign != 0) & has_hours & (minutes_begun == has_minutes) & (minutes < 60);
}

/* Reads any conversion that is no composite. */
GPUTIME_INLINE bool read_any(struct parser *parser, const struct spelling *it, struct tm *tm) {
  int value = 0;
  bool found;
  switch (kind_of(it->conversion, it->prefix.flags)) {
  case KIND_NUMBER: found = read_number(parser, it, &value); break;
  case KIND_NAME: found = read_name(parser, it->conversion, &value); break;
  case KIND_UTC_OFFSET: return read_utc_offset(parser, tm);
  case KIND_EPOCH_SECONDS: return read_seconds_since_epoch(parser, tm);
  case KIND_CHARACTER:
    if (it->letter == '%') return accept(parser, '%');
    skip_spaces(parser);
    return true;
  case KIND_ZONE_NAME: /* It sets no member. */
    skip_spaces(parser);
    while (parser->input_char && !is_space(parser->input_char)) advance(parser, 1);
    return true;
  default: return false;
  }
  store(&parser->findings, tm, it->conversion.quantity, value);
  return found;
}

/* What follows a conversion in the format. It is loaded before the conversion is read, so that
 * those loads and the input's overlap. */
struct sequel {
  const char *at;
  uint32_t first, second; /* Its first two characters, or NULs past its end. */
};

GPUTIME_INLINE struct sequel sequel_at(const char *format) {
  return (struct sequel){format, (uint8_t)format[0], (uint8_t)format[format[0] != 0]};
}

/* Moves on to the sequel. A separator that the input matches exactly is passed here, which saves a
 * turn of read_format()'s loop. A space in the format matches any number of them, so it is left to
 * that loop if the input has more. */
GPUTIME_INLINE void end_conversion(struct parser *parser, struct sequel sequel) {
  bool matches = is_literal(sequel.first) & (parser->input_char == sequel.first);
  if (matches) advance(parser, 1);
  bool takes_spaces = is_space(sequel.first), has_space = is_space(parser->input_char);
  bool is_done = matches & !(takes_spaces & has_space);
  parser->format = sequel.at + is_done;
  parser->format_char = is_done ? sequel.second : sequel.first;
}

GPUTIME_INLINE void read_conversion(struct parser *parser, struct tm *tm) {
  struct spelling it = begin_spelling(parser->format);
  /* A short cut for the commonest: %S %M %H %k %d %e %m, with no prefix and no leading space. */
  if (GPUTIME_LIKELY((it.conversion.width == 2) & (it.conversion.quantity <= MONTH) &
                     is_digit(parser->input_char))) {
    int value;
    struct sequel sequel = sequel_at(it.last + 1);
    parser->has_failed |= !read_in_range(parser, it.conversion, &value);
    end_conversion(parser, sequel);
    store_member(&parser->findings, tm, it.conversion.quantity, value);
    return;
  }
  if (GPUTIME_UNLIKELY(it.conversion.kind == KIND_PREFIX)) read_prefix(&it);
  if (kind_of(it.conversion, it.prefix.flags) == KIND_COMPOSITE) {
    parser->outer_format = it.last + 1;
    /* It starts with a '%', which format_char still holds. */
    parser->format = __gputime_composites[it.conversion.composite];
    return;
  }
  struct sequel sequel = sequel_at(it.last + (it.letter != 0));
  parser->has_failed |= !read_any(parser, &it, tm);
  end_conversion(parser, sequel);
}

GPUTIME_INLINE bool read_format(struct parser *parser, struct tm *tm) {
  for (;;) {
    /* As in strftime, a plain `while` would be merged with the outer loop, and cost more. */
    if (parser->format_char == '%') {
      do read_conversion(parser, tm);
      while (parser->format_char == '%');
    }
    uint32_t c = parser->format_char;
    if (c) {
      go_to(parser, parser->format + 1);
      if (is_space(c))
        skip_spaces(parser);
      else
        parser->has_failed |= !accept(parser, c);
    } else if (parser->outer_format) {
      go_to(parser, parser->outer_format);
      parser->outer_format = nullptr;
    } else {
      return !parser->has_failed;
    }
  }
}

/* As `*to = *from`, which on a GPU would wait for each load before it started the next. */
GPUTIME_INLINE void copy_tm(struct tm *to, const struct tm *from) {
  *to = (struct tm){from->tm_sec,   from->tm_min,    from->tm_hour, from->tm_mday,
                    from->tm_mon,   from->tm_year,   from->tm_wday, from->tm_yday,
                    from->tm_isdst, from->tm_gmtoff, from->tm_zone};
}

/* It works on a copy, so that a failure leaves the caller's members alone. */
char *strptime(const char *restrict input, const char *restrict format, struct tm *restrict tm) {
  struct parser parser = {format, input, (uint8_t)*format, (uint8_t)*input};
  struct tm copy;
  copy_tm(&copy, tm);
  if (!read_format(&parser, &copy) || !settle(&parser.findings, &copy)) return nullptr;
  copy_tm(tm, &copy);
  return (char *)parser.input;
}
