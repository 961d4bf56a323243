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
  uint64_t thread;           /* Its gputime_thread_index(), or ONLY_THREAD. */
  gputime_position position; /* Its block and thread along each axis. */
  int operand_count;
  struct operand operands[MOST_OPERANDS];
  /* For ALLCLOSE: how many elements were too far apart, the worst one's index, and the distance
   * allowed there. The first two operands then have the values of that pair. */
  uint64_t misses, worst_index;
  struct operand worst_limit;
  const char *message; /* The user's own words, or the host's for GPUTIME_CHECK_HOST; or "". */
};

/* Reads a GPUTIME_FAILURE letter, given the `size` bytes after its first two words. The result is
 * safe to print, whatever those bytes are. Returns the memory that holds its strings, for the
 * caller to free; or NULL if memory has run out. */
void *read_failure(struct failure *failure, const void *letter, size_t size);

/* Writes a number with the fewest digits that read back the same, or a string in quotes. */
void write_value(FILE *out, const struct operand *operand);

/* Writes whole lines, the first of which gives the file, the line and the thread. */
void write_failure(FILE *out, const struct failure *failure);

/* The same, for a framework that gives the file and the line itself. */
void write_failure_without_line(FILE *out, const struct failure *failure);

#endif
