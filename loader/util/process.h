/* Running other programs, and the scratch files that they need. */
#ifndef GPUTIME_PROCESS_H
#define GPUTIME_PROCESS_H

#include "util.h"

/* A string that lasts until the process ends, for a command line. */
#define WORD(...) keep(text(__VA_ARGS__))
const char *keep(const char *string);

#define ADD(list, ...) add_words(&(list), (const char *[]){__VA_ARGS__, NULL})
void add_words(strings *list, const char *const *words);
void add_list(strings *list, const strings *more);

/* Runs a command, with its stdout in a file if one is named, and frees the list. Returns whether it
 * succeeded. Dies if the program is missing; `cure` then says where to get it. */
bool run_program(strings command, const char *stdout_path, const char *cure);

/* Calls job(context, i) for each i below `count`, each in a process of its own, as many at a time
 * as there are processors. Returns the first i for which it gave false, or `count`. */
size_t run_in_parallel(bool (*job)(void *context, size_t i), void *context, size_t count);

/* A new name in a private folder, which remove_scratch() or exit() deletes. */
const char *scratch_path(const char *suffix);
void remove_scratch(void);

#endif
