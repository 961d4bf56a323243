/* Writes text and numbers into a buffer of fixed size. */
#ifndef GPUTIME_CALENDAR_TEXT_H
#define GPUTIME_CALENDAR_TEXT_H

#include <gputime/detail/base.h>

/* A buffer that is being filled. Once the text and its NUL do not fit, `length` equals `size`. */
struct text {
  char *bytes;
  uint32_t size, length;
};

/* Only the first 2 GiB are used, since a GPU takes two instructions to add or compare 64 bits. */
GPUTIME_INLINE uint32_t usable_size(size_t size) {
  return size < INT32_MAX ? (uint32_t)size : INT32_MAX;
}

/* Adds the NUL. Returns the length, or 0 if the text does not fit. */
GPUTIME_INLINE uint32_t end_text(const struct text *text) {
  if (text->length == text->size) return 0;
  text->bytes[text->length] = '\0';
  return text->length;
}

/* Up to four characters, padded with NULs, so that one load fetches them all. Functions pass a word
 * as its bits, in which the first character is the lowest byte. */
union word {
#if __has_c_attribute(gnu::nonstring) /* Without it, clang warns of a missing NUL. */
  [[gnu::nonstring]]
#endif
  char chars[4];
  uint32_t bits;
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

GPUTIME_INLINE uint32_t length_of(uint32_t word) {
  return (word > 0) + (word > 0xff) + (word > 0xffff) + (word > 0xffffff);
}

/* Adds `count` bytes for the caller to fill. Returns false if they and a NUL do not fit. */
GPUTIME_INLINE bool lengthen(struct text *text, uint32_t count) {
  bool fits = text->length + count < text->size;
  text->length = fits ? text->length + count : text->size;
  return fits;
}

/* It makes four stores whatever the length, to need no branch. The word's NULs all go to the one
 * byte after it, so nothing is stored beyond the text's own NUL. */
GPUTIME_INLINE void put_word(struct text *text, uint32_t word) {
  uint32_t start = text->length, length = length_of(word);
  if (!lengthen(text, length)) return;
  char *end = text->bytes + start;
#pragma unroll
  for (uint32_t i = 0; i < 4; i++) end[i < length ? i : length] = (char)(word >> 8 * i);
}

/* A NUL adds nothing. */
GPUTIME_INLINE void put_char(struct text *text, uint32_t c) {
  uint32_t start = text->length;
  if (lengthen(text, c != 0)) text->bytes[start] = (char)c;
}

/* The bodies of the two functions below, which are needed too rarely to inline. They take a text's
 * members one by one and return its new length, since a struct would be passed through memory. */
uint32_t __gputime_pad(char *bytes, uint32_t size, uint32_t length, uint32_t start, int width,
                       char fill);
uint32_t __gputime_put_number(char *bytes, uint32_t size, uint32_t length, int64_t value, int width,
                              char fill);

/* Widens what was written since `start`, by inserting `fill` in front of it. */
GPUTIME_INLINE void pad_text(struct text *text, uint32_t start, int width, char fill) {
  text->length = __gputime_pad(text->bytes, text->size, text->length, start, width, fill);
}

/* As printf's %*d or %0*d: zeros follow the sign, and spaces precede it. */
GPUTIME_INLINE void put_number(struct text *text, int64_t value, int width, char fill) {
  text->length = __gputime_put_number(text->bytes, text->size, text->length, value, width, fill);
}

#endif
