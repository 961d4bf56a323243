/* The host's half of the device's printf. */
#ifndef GPUTIME_PRINTF_H
#define GPUTIME_PRINTF_H

#include <stdio.h>

#include "lib/letter.h"

/* Does the work of printf for the format and arguments of a GPUTIME_PRINT letter. Returns NULL, or
 * the conversion at which it had to stop. */
const char *print_formatted(FILE *out, struct letter *letter);

/* Keeps the rest of a GPUTIME_PRINT_PART letter. If that was the thread's last, gives true and
 * makes `letter` the whole, which lasts until the next call. */
bool join_print(uint64_t thread, struct letter *letter);

#endif
