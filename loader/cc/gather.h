/* Gathers tests into shared kernels. A driver takes 20 us to load each kernel, and longer as an
 * image grows; but ptxas slows down just as badly on one huge kernel. */
#ifndef GPUTIME_GATHER_H
#define GPUTIME_GATHER_H

#include "image/image.h"

struct gathering {
  /* A C file whose kernels run the tests, and which draws every archive member that has a test or a
   * benchmark into the link. NULL if there are none. */
  const char *source;
  strings files; /* The objects and archives that were searched. */
  strings lists; /* The symbols that list the tests and benchmarks with kernels of their own. */
};

/* Finds the tests of a link that has these arguments. Returns false if a file could not be read. */
bool gather_tests(struct gathering *gathering, const strings *arguments);

/* Dies if the linker opened an archive of tests that was not searched, as through a linker script.
 * `dependencies` is the file that lld's --dependency-file wrote. Returns as gather_tests() does. */
bool check_archives(const struct gathering *gathering, const char *dependencies);

/* Dies unless the loader can see all of `lists` in the linked image. */
void check_lists(const struct gathering *gathering, const struct image *image);

void gathering_free(struct gathering *gathering);

#endif
