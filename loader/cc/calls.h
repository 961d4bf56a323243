/* Works around a fault of ptxas 13.0. If a function pointer is set to null on one path, and tested
 * before it is called, ptxas may take the call to be of null on every path. */
#ifndef GPUTIME_CALLS_H
#define GPUTIME_CALLS_H

#include <stdio.h>

/* Copies PTX, with the pointer of each call put through an instruction that ptxas does not see
 * through, and that changes no address but null. */
void hide_call_targets(const char *ptx, FILE *out);

#endif
