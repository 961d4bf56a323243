/* Reading whole numbers. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static_assert(sizeof(long) == sizeof(long long));

/* 36 for a character that is a digit in no base. */
static int digit_of(char c) {
  return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 36;
}

/* Whether the text opens with "0x" or "0b" and a digit of that base. */
static bool has_prefix(const char *text, char letter, int base) {
  return text[0] == '0' && tolower(text[1]) == letter && digit_of(text[2]) < base;
}

/* Returns the number's bits, or those of the nearest limit. */
static unsigned long parse(const char *text, char **end, int base, bool is_signed) {
  if (end) *end = (char *)text;
  if (base < 0 || base == 1 || base > 36) return errno = EINVAL, 0;
  while (isspace(*text)) text++;
  bool negative = *text == '-';
  text += negative || *text == '+';
  if (!base) base = has_prefix(text, 'x', 16) ? 16 : has_prefix(text, 'b', 2) ? 2 : 0;
  if (!base) base = *text == '0' ? 8 : 10;
  if ((base == 16 || base == 2) && has_prefix(text, base == 2 ? 'b' : 'x', base)) text += 2;

  unsigned long value = 0, most = is_signed ? (unsigned long)LONG_MAX + negative : ULONG_MAX;
  bool overflowed = false;
  for (int digit; (digit = digit_of(*text)) < base;) {
    overflowed |= __builtin_mul_overflow(value, (unsigned long)base, &value);
    overflowed |= __builtin_add_overflow(value, (unsigned long)digit, &value);
    text++;
    if (end) *end = (char *)text;
  }
  if (overflowed || value > most) return errno = ERANGE, most;
  return negative ? -value : value;
}

long strtol(const char *restrict text, char **restrict end, int base) {
  return (long)parse(text, end, base, true);
}

unsigned long strtoul(const char *restrict text, char **restrict end, int base) {
  return parse(text, end, base, false);
}

long long strtoll(const char *restrict text, char **restrict end, int base) {
  return strtol(text, end, base);
}

unsigned long long strtoull(const char *restrict text, char **restrict end, int base) {
  return strtoul(text, end, base);
}

long atol(const char *text) { return strtol(text, nullptr, 10); }

long long atoll(const char *text) { return strtol(text, nullptr, 10); }

int atoi(const char *text) { return (int)strtol(text, nullptr, 10); }
