/* Durations as people read and write them. */
#ifndef GPUTIME_DURATION_H
#define GPUTIME_DURATION_H

#include <stdbool.h>
#include <stdint.h>

/* A string that can be returned by value, and needs no freeing. */
struct duration_text {
  char text[32];
};

/* Three digits in the largest unit that fits: "20.1 ms", "204 us", "96 ns". GPUTIME_UNKNOWN gives
 * "unknown". */
struct duration_text format_duration(uint64_t ns);

/* Reads such texts as "500ms", "1.5 s" and "2MIN". Returns false if there is no unit, or if the
 * value is negative or above 2^62 ns. */
bool parse_duration(const char *text, uint64_t *ns);

#endif
