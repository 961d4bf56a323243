/* Formats a device's printf with the host's C library, one conversion at a time. */
#include "printf.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <errno.h>
#include <gputime/abi/format.h>

#include "util/util.h"

/* Prints one conversion. A * for its width or precision takes an argument before the value. */
#define CONVERT(value)                                    \
  (stars == 0   ? fprintf(out, specifier, value)          \
   : stars == 1 ? fprintf(out, specifier, star[0], value) \
                : fprintf(out, specifier, star[0], star[1], value))

static bool convert(FILE *out, const char *specifier, gputime_conversion conversion,
                    struct letter *letter) {
  int stars = conversion.star_width + conversion.star_precision, star[2] = {0};
  for (int i = 0; i < stars; i++) star[i] = (int)letter_word(letter);
  if (conversion.argument == GPUTIME_ARGUMENT_NONE) return fputc('%', out) != EOF;

  gputime_pun word = {.bits = letter_word(letter)};
  switch (conversion.argument) {
  case GPUTIME_ARGUMENT_INT: return CONVERT((int)word.bits) >= 0;
  case GPUTIME_ARGUMENT_LONG: return CONVERT(word.bits) >= 0;
  case GPUTIME_ARGUMENT_DOUBLE: return CONVERT(word.real) >= 0;
  case GPUTIME_ARGUMENT_LONG_DOUBLE: return CONVERT((long double)word.real) >= 0;
  case GPUTIME_ARGUMENT_POINTER: return CONVERT((void *)word.bits) >= 0;
  case GPUTIME_ARGUMENT_ERRNO: errno = (int)word.bits; return CONVERT(0) >= 0;
  default: {
    const char *text = word.bits ? letter_text(letter, NULL) : "(null)";
    return CONVERT(text) >= 0;
  }
  }
}

const char *print_formatted(FILE *out, struct letter *letter) {
  for (const char *format = letter_text(letter, NULL);;) {
    const char *percent = strchrnul(format, '%');
    fwrite(format, 1, (size_t)(percent - format), out);
    if (!*percent) return NULL;

    gputime_conversion conversion = gputime_conversion_at(percent);
    char specifier[64] = "";
    size_t size = (size_t)(conversion.end - percent);
    if (conversion.argument == GPUTIME_ARGUMENT_UNSUPPORTED || size >= sizeof specifier ||
        !convert(out, memcpy(specifier, percent, size), conversion, letter))
      return percent;
    format = conversion.end;
  }
}

/* What has come of one thread's printf. `thread` is first, as it is the tree's key. */
struct parts {
  uint64_t thread;
  LIST(uint64_t) words;
};

static int by_thread(const void *a, const void *b) { return memcmp(a, b, sizeof(uint64_t)); }

bool join_print(uint64_t thread, struct letter *letter) {
  static void *unfinished; /* A tree of struct parts. */
  static uint64_t *whole;
  struct parts **found = need(tsearch(&thread, &unfinished, by_thread)), *parts = *found;
  if ((void *)parts == &thread) {
    parts = *found = need(malloc(sizeof *parts));
    *parts = (struct parts){thread};
  }
  bool last = letter_word(letter);
  while (letter->at < letter->end) PUSH(parts->words, letter_word(letter));
  if (!last) return false;

  free(whole);
  whole = parts->words.at;
  *letter = (struct letter){whole, whole ? whole + parts->words.count : NULL};
  tdelete(parts, &unfinished, by_thread);
  free(parts);
  return true;
}
