/* Turning sources into images. */
#ifndef GPUTIME_COMPILE_H
#define GPUTIME_COMPILE_H

#include "util/util.h"

/* `target` is a name such as "sm_90". `arguments` are sources, objects and the compiler's own
 * options, with no response files. The compiler prints its own errors; the rest are died of. */
bool compile(const char *target, const char *output, const strings *arguments);

#endif
