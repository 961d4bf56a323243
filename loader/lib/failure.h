/* A failed check as data, and googletest's words for it. */
#ifndef GPUTIME_FAILURE_H
#define GPUTIME_FAILURE_H

#include <stdio.h>

#include <gputime/abi/failure.h>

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
  bool is_fatal;
  uint64_t thread;           /* Its gputime_thread_index(), which follows from... */
  gputime_position position; /* ...this. */
  int operand_count;
  struct operand operands[MOST_OPERANDS];
  /* For ALLCLOSE, whose first two operands have the values of the worst pair. */
  uint64_t misses, worst_index;
  struct operand worst_limit;
  const char *message; /* The user's own words, or the host's for GPUTIME_CHECK_HOST; or "". */
};

/* Reads what follows the first two words of a GPUTIME_FAILURE letter. The result is safe to print,
 * whatever those bytes are. Returns the memory that its strings are in, or NULL if there is none.
 */
void *read_failure(struct failure *failure, const void *letter, size_t size);

/* A number with the fewest digits that read back the same, or a string in quotes. */
void write_value(FILE *out, const struct operand *operand);

/* Whole lines, the first of which gives the place. */
void write_failure(FILE *out, const struct failure *failure);

/* The same, for a framework that gives the file and the line itself. */
void write_failure_without_line(FILE *out, const struct failure *failure);

#endif
