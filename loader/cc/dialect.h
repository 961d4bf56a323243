/* Builds CUDA and HIP files with nvcc and hipcc. Those have their own device library, and so get
 * only our headers. */
#ifndef GPUTIME_DIALECT_H
#define GPUTIME_DIALECT_H

#include "util/util.h"

/* Whether `gputime cc -c` made this file from a CUDA source. */
bool is_cuda_object(const char *path);

/* Takes and returns what compile() does. `source` is one of the arguments, and tells CUDA from HIP.
 * For CUDA it may be such an object, and several inputs or -c mean separate compilation. */
bool compile_dialect(const char *target, const char *output, const strings *arguments,
                     const char *source);

#endif
