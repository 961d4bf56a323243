/* Gathers tests into shared kernels. A driver takes 20 us to load each kernel, and longer as an
 * image grows; but ptxas slows down just as badly on one huge kernel. */
#ifndef GPUTIME_GATHER_H
#define GPUTIME_GATHER_H

#include "util/util.h"

/* Writes a C file whose kernels run the tests in these objects and archives, and which draws every
 * archive member that has a test or a benchmark into the link. Returns false if it could not read
 * them; sets `path` to NULL if they have none. */
bool gather_tests(const strings *files, const char **path);

#endif
