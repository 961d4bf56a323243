/* The host's half of the device's printf. */
#ifndef GPUTIME_PRINTF_H
#define GPUTIME_PRINTF_H

#include <stdio.h>

#include "lib/letter.h"

/* Does the work of printf for the format and arguments of a GPUTIME_PRINT letter. Returns NULL, or
 * the conversion at which it had to stop. */
const char *print_formatted(FILE *out, struct letter *letter);

#endif
