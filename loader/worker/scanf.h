/* The host's half of the device's scanf. */
#ifndef GPUTIME_SCANF_H
#define GPUTIME_SCANF_H

#include <stdio.h>

#include "lib/letter.h"

/* Does the work of scanf for a GPUTIME_SCAN letter, and writes the reply to `out`. Sets `result` as
 * scanf would. Returns NULL, or the conversion at which it had to stop. */
const char *scan_formatted(FILE *out, struct letter *letter, int *result);

#endif
