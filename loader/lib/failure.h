/* A failed check as data, and googletest's words for it. */
#ifndef GPUTIME_FAILURE_H
#define GPUTIME_FAILURE_H

#include <stdio.h>

#include <gputime/abi/test.h>

#include "letter.h"

#define MOST_OPERANDS 3

/* The `thread` of a launch that has only one, or of a failure that is no one thread's. */
#define ONLY_THREAD GPUTIME_UNKNOWN

struct operand {
  const char *source; /* As it was written. */
  gputime_value value;
  const char *string; /* What a GPUTIME_KIND_STRING pointed to, or NULL. */
};

/* A skip is one of these too. The strings are borrowed. */
struct failure {
  enum gputime_check check;
  const char *file;
  unsigned line;
  uint64_t thread;     /* Its gputime_thread_index() in a launch of... */
  gputime_shape shape; /* ...this shape. */
  int operand_count;
  struct operand operands[MOST_OPERANDS];
  const char *message; /* The user's own words, or the host's for GPUTIME_CHECK_HOST; or "". */
};

/* Reads what follows the subject and the sender in a GPUTIME_FAILURE letter. The result points into
 * the letter, and is safe to print whatever that held. */
struct failure read_failure(struct letter letter, uint64_t thread, gputime_shape shape);

/* A number with the fewest digits that read back the same, or a string in quotes. */
void write_value(FILE *out, const struct operand *operand);

/* Whole lines, the first of which gives the place. */
void write_failure(FILE *out, const struct failure *failure);

#endif
