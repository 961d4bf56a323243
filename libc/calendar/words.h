/* Gathers text in a register and stores it a word at a time. A GPU sends every store on to its L2
 * cache, where one byte costs about as much as four. */
#ifndef GPUTIME_CALENDAR_WORDS_H
#define GPUTIME_CALENDAR_WORDS_H

#include "text.h"

#include <gputime/detail/scale.h>

/* Up to four characters, none of them NUL, with the first in the lowest byte. */
struct piece {
  uint32_t chars, bits;
};

GPUTIME_INLINE struct piece letter(char c) { return (struct piece){(uint8_t)c, 8}; }

GPUTIME_INLINE struct piece join(struct piece left, struct piece right) {
  return (struct piece){left.chars + (right.chars << left.bits), left.bits + right.bits};
}

struct writer {
  struct text text; /* It ends on a word boundary. */
  uint32_t waiting; /* Up to three more characters. */
  uint32_t place;   /* 256 to the power of their count. */
};

/* It takes no branch. */
GPUTIME_INLINE void put_piece(struct writer *writer, struct piece piece) {
  struct text *text = &writer->text;
  uint32_t word = piece.chars * writer->place + writer->waiting;
  uint32_t carry = gputime_mulhi32(piece.chars, writer->place);
  writer->place = __builtin_rotateleft32(writer->place, piece.bits);
  bool is_whole = word >> 24;
  if (is_whole & ((int)text->length < (int)text->size - 4))
    __builtin_memcpy(__builtin_assume_aligned(text->bytes + text->length, 4), &word, 4);
  if (is_whole) lengthen(text, 4);
  writer->waiting = is_whole ? carry : word;
}

/* The bytes of the text that lie in its last, unfinished word. */
GPUTIME_INLINE uint32_t loose_bytes(const struct text *text) {
  return ((uintptr_t)text->bytes + text->length) % 4;
}

/* A word that begins before the buffer must not be stored whole. */
GPUTIME_INLINE bool can_write_words(const struct text *text) {
  return !is_full(text) && loose_bytes(text) <= text->length;
}

GPUTIME_INLINE struct writer begin_words(const struct text *text) {
  struct writer writer = {*text, 0, 1};
#pragma nounroll
  for (uint32_t left = loose_bytes(text); left; left--) {
    writer.waiting = writer.waiting << 8 | (uint8_t)text->bytes[--writer.text.length];
    writer.place <<= 8;
  }
  return writer;
}

GPUTIME_INLINE struct text end_words(struct writer writer) {
  for (int i = 0; i < 3; i++, writer.waiting >>= 8)
    if (writer.waiting) put_char(&writer.text, (char)writer.waiting);
  return writer.text;
}

#endif
