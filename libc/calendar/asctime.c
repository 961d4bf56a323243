#include "asctime.h"
#include "c_locale.h"

#include <errno.h>

/* Out of range it is "???", where strftime writes "?". */
GPUTIME_INLINE uint32_t short_name(int run, unsigned count, int index) {
  return (unsigned)index < count ? __gputime_words[run + index].bits : (union word){"???"}.bits;
}

/* A separator, and then what printf's %.2d gives. */
GPUTIME_INLINE void put_clock_field(struct text *text, char separator, int value) {
  if (GPUTIME_LIKELY((unsigned)value < 100))
    return put_word(text, (uint8_t)separator | __gputime_words[ZERO_PADDED + value].bits << 8);
  put_char(text, (uint8_t)separator);
  put_number(text, value, value < 0 ? 3 : 2, '0');
}

char *__gputime_asctime(const struct tm *tm, char *buffer, size_t size) {
  if (!tm) {
    errno = EINVAL;
    return nullptr;
  }
  const struct tm at = *tm; /* Or each store to the buffer would force another load. */
  struct text text = {buffer, usable_size(size)};
  put_word(&text, short_name(WEEKDAYS, 7, at.tm_wday) | ' ' << 24);
  put_word(&text, short_name(MONTHS, 12, at.tm_mon));
  if (GPUTIME_LIKELY((unsigned)at.tm_mday < 100))
    put_word(&text, ' ' | __gputime_words[SPACE_PADDED + at.tm_mday].bits << 8);
  else
    put_number(&text, at.tm_mday, 3, ' ');
  put_clock_field(&text, ' ', at.tm_hour);
  put_clock_field(&text, ':', at.tm_min);
  put_clock_field(&text, ':', at.tm_sec);
  put_char(&text, ' ');
  if (GPUTIME_LIKELY((unsigned)at.tm_year < WORDS - YEARS))
    put_word(&text, __gputime_words[YEARS + at.tm_year].bits);
  else
    put_number(&text, at.tm_year + 1900LL, 1, '0');
  put_char(&text, '\n');
  if (end_text(&text)) return buffer;
  errno = EOVERFLOW;
  return nullptr;
}

char *asctime_r(const struct tm *restrict tm, char *restrict buffer) {
  return __gputime_asctime(tm, buffer, sizeof "Sun Sep 16 01:03:52 1973\n");
}
