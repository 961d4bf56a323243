/* A GPU does not notice when a thread overflows its stack. These passes add checks to an image
 * whose use of the stack has no bound that its compiler could work out. */
#ifndef GPUTIME_STACK_H
#define GPUTIME_STACK_H

#include <stdbool.h>

#include "rewrite.h"

/* Takes the PTX of a whole image. Adds checks and a gputime_stack if it recurses or calls alloca,
 * and otherwise changes nothing. */
text_pass guard_nvidia_stack;

/* Each takes the optimized LLVM IR of a whole image. The first tells whether it recurses, calls
 * alloca or takes a function's address. The second adds the checks. */
bool amd_stack_is_unbounded(const char *ir);
text_pass guard_amd_stack;

#endif
