/* Reading a letter from the device, and putting its contents into words. */
#ifndef GPUTIME_LETTER_H
#define GPUTIME_LETTER_H

#include <stdio.h>
#include <string.h>

#include "event.h"

/* A stray store can garble a letter, so a read past the end gives zeros and empty texts. */
struct letter {
  const uint64_t *at, *end;
};

static inline uint64_t letter_word(struct letter *letter) {
  return letter->at < letter->end ? *letter->at++ : 0;
}

/* The text has a zero after it. `size` may be NULL. */
static inline const char *letter_text(struct letter *letter, size_t *size) {
  uint64_t length = letter_word(letter);
  const char *text = (const char *)letter->at;
  bool whole = length / 8 < (uint64_t)(letter->end - letter->at) && !text[length];
  letter->at = whole ? letter->at + length / 8 + 1 : letter->end;
  if (size) *size = whole ? length : 0;
  return whole ? text : "";
}

/* Does the work of printf for the format and arguments of a GPUTIME_PRINT letter. Returns NULL, or
 * the conversion at which it had to stop. */
const char *print_formatted(FILE *out, struct letter *letter);

/* Words a GPUTIME_FAILURE letter as googletest would. Returns EVENT_FAILURE or EVENT_SKIP. */
enum event_kind print_failure(FILE *out, struct letter *letter, const gputime_shape *shape,
                              uint64_t thread);

#endif
