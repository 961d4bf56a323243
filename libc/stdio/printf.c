/* The printf family. The host does the formatting: its digits are exact, and a formatter on the
 * device would add seconds to every link. */
#include <errno.h>
#include <stdio.h>

#include <gputime/abi/format.h>

#include "reply.h"

static uint64_t bits_of(double real) { return (gputime_pun){real}.bits; }

/* Stops at an unsupported conversion, as the host will. */
// NOLINTNEXTLINE(readability-non-const-parameter): va_list is a pointer on some targets.
static void add_arguments(gputime_letter *letter, const char *format, va_list arguments) {
  while (*format) {
    if (*format++ != '%') continue;
    gputime_conversion conversion = gputime_conversion_at(format - 1);
    if (conversion.argument == GPUTIME_ARGUMENT_UNSUPPORTED) return;
    format = conversion.end;
    if (conversion.star_width) gputime_letter_word(letter, (uint64_t)va_arg(arguments, int));
    if (conversion.star_precision) {
      conversion.precision = (uint64_t)va_arg(arguments, int); /* If negative, then no limit. */
      gputime_letter_word(letter, conversion.precision);
    }

    uint64_t word;
    const char *text = NULL;
    switch (conversion.argument) {
    case GPUTIME_ARGUMENT_INT: word = va_arg(arguments, unsigned); break;
    case GPUTIME_ARGUMENT_LONG: word = va_arg(arguments, uint64_t); break;
    case GPUTIME_ARGUMENT_DOUBLE: word = bits_of(va_arg(arguments, double)); break;
    case GPUTIME_ARGUMENT_LONG_DOUBLE:
      word = bits_of((double)va_arg(arguments, long double));
      break;
    case GPUTIME_ARGUMENT_POINTER: word = (uintptr_t)va_arg(arguments, void *); break;
    case GPUTIME_ARGUMENT_ERRNO: word = (uint64_t)errno; break;
    case GPUTIME_ARGUMENT_STRING: word = (text = va_arg(arguments, const char *)) != NULL; break;
    default: continue;
    }
    gputime_letter_word(letter, word);
    if (text) gputime_letter_text(letter, text, conversion.precision);
  }
}

static __attribute__((noinline)) int print(uintptr_t stream, char *buffer, size_t size,
                                           const char *format, va_list arguments) {
  int length = 0;
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_PRINT);
    gputime_letter_word(&letter, stream);
    gputime_letter_text(&letter, format, GPUTIME_UNKNOWN);
    add_arguments(&letter, format, arguments);
    length = gputime_letter_ask(&letter);
    if (size) {
      size_t kept = length < 0 ? 0 : (size_t)length < size ? (size_t)length : size - 1;
      reply_read(&(struct reply){&letter}, buffer, kept);
      buffer[kept] = '\0';
    }
    gputime_letter_close(&letter);
  }
  if (length < 0) errno = EINVAL;
  return length;
}

int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments) {
  return print((uintptr_t)stream, NULL, 0, format, arguments);
}

int vprintf(const char *restrict format, va_list arguments) {
  return vfprintf(stdout, format, arguments);
}

int vsnprintf(char *restrict buffer, size_t size, const char *restrict format, va_list arguments) {
  return print(GPUTIME_STRING, buffer, size, format, arguments);
}

[[gnu::weak]] int vsprintf(char *restrict buffer, const char *restrict format, va_list arguments) {
  return vsnprintf(buffer, SIZE_MAX, format, arguments);
}

#define FORWARD(call)          \
  va_list arguments;           \
  va_start(arguments, format); \
  int length = call;           \
  va_end(arguments);           \
  return length

int printf(const char *restrict format, ...) { FORWARD(vprintf(format, arguments)); }

int fprintf(FILE *restrict stream, const char *restrict format, ...) {
  FORWARD(vfprintf(stream, format, arguments));
}

int sprintf(char *restrict buffer, const char *restrict format, ...) {
  FORWARD(vsnprintf(buffer, SIZE_MAX, format, arguments));
}

int snprintf(char *restrict buffer, size_t size, const char *restrict format, ...) {
  FORWARD(vsnprintf(buffer, size, format, arguments));
}
