/* The host's half of the device's printf. */
#ifndef GPUTIME_PRINTF_H
#define GPUTIME_PRINTF_H

#include <stdio.h>

#include "lib/letter.h"

/* Does the work of printf for the format and arguments of a GPUTIME_PRINT letter. Returns NULL, or
 * the conversion at which it had to stop. */
const char *print_formatted(FILE *out, struct letter *letter);

/* Collects a printf that comes as several GPUTIME_PRINT_PART letters. After the thread's last part
 * it returns true, and points `letter` at the whole, which lasts until the next call. */
bool join_print(uint64_t thread, struct letter *letter);

#endif
