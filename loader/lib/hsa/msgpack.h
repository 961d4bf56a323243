/* As much of a MessagePack reader as a code object's metadata needs. */
#ifndef GPUTIME_MSGPACK_H
#define GPUTIME_MSGPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Once `bad` is set, every read gives zero or nothing. */
struct msgpack {
  const uint8_t *at, *end;
  bool bad;
};

/* It points into the input, and has no closing zero. */
struct text {
  const char *at;
  int length;
};

bool text_is(struct text text, const char *string);

/* These give the number of elements, or of keys and values in pairs, that follow. */
uint64_t msgpack_array(struct msgpack *in);
uint64_t msgpack_map(struct msgpack *in);

/* An unsigned number or a truth value. */
uint64_t msgpack_number(struct msgpack *in);
struct text msgpack_text(struct msgpack *in);

/* Passes over one value, with all that it holds. */
void msgpack_skip(struct msgpack *in);

#endif
