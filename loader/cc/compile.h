/* Turning sources into images. */
#ifndef GPUTIME_COMPILE_H
#define GPUTIME_COMPILE_H

#include "util/util.h"

/* Does what `gputime cc` does. `target` is a name such as "sm_90". `arguments` are sources, objects
 * and the compiler's own options, with response files already expanded. `output` may be NULL only
 * if they do not ask for a link. Returns false if a compiler failed, which has then said why. Dies
 * on any other error. */
bool compile(const char *target, const char *output, const strings *arguments);

#endif
