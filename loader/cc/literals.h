/* Pools the string literals in a PTX file. The driver takes 6 us to load and unload each variable,
 * and every assertion has a literal. LLVM's own pass for this needs aliases, which PTX lacks. */
#ifndef GPUTIME_LITERALS_H
#define GPUTIME_LITERALS_H

#include <stdio.h>

/* Copies PTX, with its string literals made into one variable. */
void pool_literals(const char *ptx, FILE *out);

#endif
