/* CUDA and HIP files, which their vendor's compiler builds. They bring their own library, and so
 * need only our headers. */
#ifndef GPUTIME_DIALECT_H
#define GPUTIME_DIALECT_H

#include "util/util.h"

/* `source` is the one among the arguments. `output` must be safe for a shell. */
bool compile_dialect(const char *target, const char *output, const strings *arguments,
                     const char *source);

#endif
