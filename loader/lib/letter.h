/* Reading a letter, which is a message from a device thread. <gputime/abi/launch.h> gives their
 * layouts. */
#ifndef GPUTIME_LETTER_H
#define GPUTIME_LETTER_H

#include <gputime/abi/launch.h>

/* The unread words of a letter. A stray store can garble one, so a read past the end gives zeros
 * and empty texts. */
struct letter {
  const uint64_t *at, *end;
};

static inline uint64_t letter_word(struct letter *letter) {
  return letter->at < letter->end ? *letter->at++ : 0;
}

/* Reads a text, which has a zero after it, and gives its length unless `size` is NULL. */
static inline const char *letter_text(struct letter *letter, size_t *size) {
  uint64_t length = letter_word(letter);
  const char *text = (const char *)letter->at;
  bool whole = length / 8 < (uint64_t)(letter->end - letter->at) && !text[length];
  letter->at = whole ? letter->at + length / 8 + 1 : letter->end;
  if (size) *size = whole ? length : 0;
  return whole ? text : "";
}

#endif
