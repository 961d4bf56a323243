/* Durations as people read and write them. */
#ifndef GPUTIME_DURATION_H
#define GPUTIME_DURATION_H

#include <stdbool.h>
#include <stdint.h>

struct duration_text {
  char text[32];
};

/* Three digits in the largest unit that fits: "20.1 ms", "204 us", "96 ns"; or "unknown". */
struct duration_text format_duration(uint64_t ns);

/* "500ms", "1.5 s", "2MIN". Returns false unless there is a unit and the value fits. */
bool parse_duration(const char *text, uint64_t *ns);

#endif
