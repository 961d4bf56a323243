/* How a failed check reaches the host. */
#ifndef GPUTIME_FAILURE_ABI_H
#define GPUTIME_FAILURE_ABI_H

#include <gputime/abi/launch.h>

/* The first failures are shown, and the rest are counted. */
#define GPUTIME_FAILURES_SHOWN_ALONE 100
#define GPUTIME_FAILURES_SHOWN_IN_GRID 5

/* Failures have slots of their own, so that none waits for a lock: one for each that a grid shows,
 * one for its first skip, and one for its first fatal failure. Under the runner they follow the
 * mailbox's, and are answered as those are. In a user's own program they are a log, which the host
 * reads afterwards; a letter is then cut off at the end of its slot. */
#define GPUTIME_SKIP_SLOT GPUTIME_FAILURES_SHOWN_IN_GRID
#define GPUTIME_FATAL_SLOT (GPUTIME_SKIP_SLOT + 1)
#define GPUTIME_FAILURE_SLOTS (GPUTIME_FATAL_SLOT + 1)

/* After its subject and an unused word, a GPUTIME_FAILURE letter has a word with the check and
 * GPUTIME_FATAL in its low half and the line in its high half; then the sender's gputime_position;
 * then pieces. A piece is a byte for its kind, and either a text and a zero or eight bytes. In
 * turn:
 *
 *   - the file
 *   - the operands as they were written, with GPUTIME_AND between them
 *   - the value of each
 *   - for ALLCLOSE: the number of misses, the worst one's index, and the distance allowed there
 *   - the parts of the user's message
 *   - a lone GPUTIME_KIND_NONE */
#define GPUTIME_FATAL 0x80
#define GPUTIME_AND "\37"

enum gputime_check {
  GPUTIME_CHECK_EQ,
  GPUTIME_CHECK_NE,
  GPUTIME_CHECK_LT,
  GPUTIME_CHECK_LE,
  GPUTIME_CHECK_GT,
  GPUTIME_CHECK_GE,
  GPUTIME_CHECK_TRUE,
  GPUTIME_CHECK_FALSE,
  GPUTIME_CHECK_NEAR,
  GPUTIME_CHECK_ALLCLOSE,
  GPUTIME_CHECK_FAIL,
  GPUTIME_CHECK_SKIP,
  GPUTIME_CHECK_HOST, /* Never sent: a failure that the host found, such as a hang. */
};

enum gputime_kind {
  GPUTIME_KIND_NONE,
  GPUTIME_KIND_BOOL,
  GPUTIME_KIND_SIGNED,
  GPUTIME_KIND_UNSIGNED,
  GPUTIME_KIND_POINTER,
  GPUTIME_KIND_FLOAT, /* Its own 32 bits: to widen it could flush it to zero. */
  GPUTIME_KIND_DOUBLE,
  GPUTIME_KIND_STRING,      /* Travels as a text, or as a POINTER if it is null. */
  GPUTIME_KIND_CHARACTER,   /* Only in a message. */
  GPUTIME_KIND_WIDE_SIGNED, /* 128 bits. The next piece has the high half. */
  GPUTIME_KIND_WIDE_UNSIGNED,
};

typedef struct gputime_value {
  enum gputime_kind kind;
  uint64_t bits;
  uint64_t high; /* Of a wide one. */
} gputime_value;

GPUTIME_PORTABLE bool gputime_is_wide(gputime_value x) {
  return x.kind >= GPUTIME_KIND_WIDE_SIGNED;
}

#endif
