/* Gathers tests into shared kernels. A driver takes 20 us to load each kernel, and longer as an
 * image grows. One kernel for all would not do either, since ptxas slows down as a kernel grows. */
#ifndef GPUTIME_GATHER_H
#define GPUTIME_GATHER_H

#include "image/image.h"

struct gathering {
  /* A generated C file. Its kernels run the tests, and its references make the linker take every
   * archive member that has a test or a benchmark. NULL if there are none. */
  const char *source;
  strings files; /* The objects and archives that were searched. */
  strings lists; /* The symbols that list the tests and benchmarks with kernels of their own. */
};

/* Finds the tests in a link with these arguments, and writes `source`. Returns false if llvm-nm
 * could not read a file. Dies if two tests have one name, or another version of gputime built a
 * file. */
bool gather_tests(struct gathering *gathering, const strings *arguments);

/* Dies if the linker opened an archive of tests that was not searched, as through a linker script.
 * `dependencies` is the file that lld's --dependency-file wrote. Returns as gather_tests() does. */
bool check_archives(const struct gathering *gathering, const char *dependencies);

/* Dies unless the loader can see all of `lists` in the linked image. */
void check_lists(const struct gathering *gathering, const struct image *image);

/* Frees the lists. All zeros is a gathering that has none. */
void gathering_free(struct gathering *gathering);

#endif
