/* Running other programs, and the scratch files that they need. */
#ifndef GPUTIME_PROCESS_H
#define GPUTIME_PROCESS_H

#include "util.h"

/* Runs a command, with its stdout in a file if one is named, and frees the list. Returns whether it
 * succeeded. Dies if the program is missing; `cure` then says where to get it. */
bool run_program(strings command, const char *stdout_path, const char *cure);

/* Calls job(context, i) for each i below `count`, each in a process of its own, as many at a time
 * as there are processors. Returns the first i for which it gave false, or `count`. */
size_t run_in_parallel(bool (*job)(void *context, size_t i), void *context, size_t count);

/* Whether a path keeps its meaning when nvcc or hipcc hands it to a shell. */
bool is_shell_safe(const char *path);

/* A new name, safe for a shell, in a private folder. remove_scratch() or an untimely end deletes
 * that folder. */
const char *scratch_path(const char *suffix);
void remove_scratch(void);

#endif
