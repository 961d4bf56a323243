/* Turning sources into images. */
#ifndef GPUTIME_COMPILE_H
#define GPUTIME_COMPILE_H

#include "lib/device.h"
#include "util/process.h"

bool is_source(const char *path);

/* The back end for "cpu", "sm_90" or "gfx942". Dies on anything else. */
const struct backend *backend_of_target(const char *target);

/* `arguments` are sources, objects and the compiler's own options. The compiler prints its errors.
 */
bool compile(const char *target, const char *output, const strings *arguments);

/* Writes a source file whose kernels run the tests in `objects`.
 * Returns false if it could not read them; sets `path` to NULL if they have no tests. */
bool gather_tests(const char *nm, const strings *objects, const char **path);

/* Copies PTX, with its string literals made into one variable. */
void pool_literals(const char *ptx, FILE *out);

#endif
