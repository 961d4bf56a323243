/* Making any bytes fit to stand in a message, a report, a trace or a source file. */
#ifndef GPUTIME_ESCAPE_H
#define GPUTIME_ESCAPE_H

#include <stddef.h>

/* Text is UTF-8 that XML allows, with no control characters but tabs and newlines. */
enum escaping {
  ESCAPE_TEXT,   /* Text stays as it is. Any other byte becomes \xNN. */
  ESCAPE_QUOTED, /* The same, and \" \\ \n \r \t as in C: for a person to read between quotes. */
  ESCAPE_JSON,   /* The inside of a JSON string, in which a byte that is not UTF-8 reads \xNN. */
  ESCAPE_C,      /* The inside of a C string literal that has exactly those bytes. */
};

/* The room that escape() needs. No byte takes more than the six of \u001f. */
#define ESCAPED_SIZE(size) (6 * (size_t)(size) + 1)

/* Writes `size` bytes to `out`, and a zero after them. Returns the address of that zero. */
char *escape(char *out, const char *bytes, size_t size, enum escaping escaping);

#endif
