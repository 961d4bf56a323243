/* How a failed check reaches the host. */
#ifndef GPUTIME_FAILURE_ABI_H
#define GPUTIME_FAILURE_ABI_H

#include <gputime/abi/launch.h>

/* How many of a test's failures are shown, from one thread and from a grid. The rest are
 * counted. */
#define GPUTIME_FAILURES_SHOWN_ALONE 100
#define GPUTIME_FAILURES_SHOWN_IN_GRID 5

/* Failures have mailbox slots of their own, so that none waits for a lock: one for each failure
 * that a grid shows, one for its first skip, and one for its first fatal failure. Under the runner
 * these come after the ordinary slots, and the host answers them in the same way. In a user's own
 * program they are a log that the host reads afterwards, and a letter is cut off at the end of its
 * slot. */
#define GPUTIME_SKIP_SLOT GPUTIME_FAILURES_SHOWN_IN_GRID
#define GPUTIME_FATAL_SLOT (GPUTIME_SKIP_SLOT + 1)
#define GPUTIME_FAILURE_SLOTS (GPUTIME_FATAL_SLOT + 1)

/* A GPUTIME_FAILURE letter (see <gputime/abi/launch.h>) starts with its subject and an unused word.
 * The next word has the gputime_check, plus GPUTIME_FATAL for an ASSERT or a FAIL, in its low half,
 * and the source line in its high half. Then come the sender's gputime_position and a run of
 * pieces. A piece is one byte for its gputime_kind, followed by a string and a zero, or by eight
 * bytes. The pieces are:
 *
 *   - the file
 *   - the operands as they were written, with GPUTIME_AND between them
 *   - the value of each
 *   - for ALLCLOSE: the number of misses, the worst one's index, and the distance allowed there
 *   - the parts of the user's message
 *   - a lone GPUTIME_KIND_NONE */
#define GPUTIME_FATAL 0x80
#define GPUTIME_AND "\37"

/* Which macro failed. The order matters: those with as many operands lie together. */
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

/* The type of a value. The wide ones must come last. */
enum gputime_kind {
  GPUTIME_KIND_NONE,
  GPUTIME_KIND_BOOL,
  GPUTIME_KIND_SIGNED,
  GPUTIME_KIND_UNSIGNED,
  GPUTIME_KIND_POINTER,
  GPUTIME_KIND_FLOAT, /* Sent as 32 bits: widening it on the device could flush it to zero. */
  GPUTIME_KIND_DOUBLE,
  GPUTIME_KIND_STRING,      /* Sent as a string, or as a POINTER if it is null. */
  GPUTIME_KIND_CHARACTER,   /* Only in a message. */
  GPUTIME_KIND_WIDE_SIGNED, /* 128 bits. The next piece has the high half. */
  GPUTIME_KIND_WIDE_UNSIGNED,
};

/* An operand, or a part of a message. */
typedef struct gputime_value {
  enum gputime_kind kind;
  uint64_t bits; /* The number, extended to 64 bits; or a real's bits; or an address. */
  uint64_t high; /* The upper 64 bits, if its kind is wide. */
} gputime_value;

GPUTIME_PORTABLE bool gputime_is_wide(gputime_value x) {
  return x.kind >= GPUTIME_KIND_WIDE_SIGNED;
}

#endif
