/* Guards the stack of an image whose use of it has no bound. A GPU does not notice an overflow. */
#ifndef GPUTIME_STACK_H
#define GPUTIME_STACK_H

#include <stdbool.h>
#include <stdio.h>

/* Copies PTX, with checks and a gputime_stack added if it recurses or calls alloca. */
void guard_nvidia_stack(const char *ptx, FILE *out);

/* Copies the optimized LLVM IR of a whole image, with checks added. Returns whether it needs them:
 * whether it recurses, calls alloca or takes a function's address. */
bool guard_amd_stack(const char *ir, FILE *out);

#endif
