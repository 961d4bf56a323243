/* Where a timed call writes its text, which may have up to 95 bytes. */
#ifndef GPUTIME_BENCH_CALENDAR_BUFFER_H
#define GPUTIME_BENCH_CALENDAR_BUFFER_H

#include "loop.h"

union buffer {
  char text[96];
  uint64_t words[12];
};

GPUTIME_INLINE char *begin_buffer(union buffer *buffer) {
  buffer->words[0] = buffer->words[1] = buffer->words[2] = 0;
  return buffer->text;
}

GPUTIME_INLINE uint64_t first_words(const union buffer *buffer) {
  return buffer->words[0] ^ buffer->words[1] ^ buffer->words[2];
}

#endif
