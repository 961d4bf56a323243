/* Guards the stack of an NVIDIA image whose use of it has no bound. */
#ifndef GPUTIME_STACK_H
#define GPUTIME_STACK_H

#include <stdio.h>

/* Copies PTX, with checks and a gputime_stack added if it recurses or calls alloca. */
void guard_stack(const char *ptx, FILE *out);

#endif
