/* The grammar of printf. The device reads it to find the arguments, the host to print them. */
#ifndef GPUTIME_FORMAT_H
#define GPUTIME_FORMAT_H

#include <gputime/detail/base.h>

/* What a conversion takes from the argument list. Each is sent to the host as one word. */
enum gputime_argument {
  GPUTIME_ARGUMENT_NONE, /* %% */
  GPUTIME_ARGUMENT_INT,
  GPUTIME_ARGUMENT_LONG,
  GPUTIME_ARGUMENT_DOUBLE,
  GPUTIME_ARGUMENT_LONG_DOUBLE, /* Sent as a double. */
  GPUTIME_ARGUMENT_POINTER,
  GPUTIME_ARGUMENT_ERRNO,       /* %m takes no argument, and errno is sent in its place. */
  GPUTIME_ARGUMENT_STRING,      /* Sent as 0 for a null pointer, or as 1 and then the text. */
  GPUTIME_ARGUMENT_UNSUPPORTED, /* %n, %1$d, wide characters and mistakes. */
};

/* One conversion of a format, such as "%-8.*s". */
typedef struct gputime_conversion {
  const char *end; /* Just past it, but never past the format's zero. */
  enum gputime_argument argument;
  bool star_width, star_precision; /* Whether each is a '*', which takes an int first. */
  uint64_t precision;              /* GPUTIME_UNKNOWN unless it is given in digits. */
} gputime_conversion;

/* `letter` is the conversion's last character, and `size` its length modifier or 0. */
GPUTIME_PORTABLE enum gputime_argument gputime_argument_of(char letter, char size) {
  switch (letter) {
  case 'b':
  case 'B':
  case 'd':
  case 'i':
  case 'o':
  case 'u':
  case 'x':
  case 'X': return !size || size == 'h' ? GPUTIME_ARGUMENT_INT : GPUTIME_ARGUMENT_LONG;
  case 'a':
  case 'A':
  case 'e':
  case 'E':
  case 'f':
  case 'F':
  case 'g':
  case 'G':
    if (size == 'L') return GPUTIME_ARGUMENT_LONG_DOUBLE;
    return !size || size == 'l' ? GPUTIME_ARGUMENT_DOUBLE : GPUTIME_ARGUMENT_UNSUPPORTED;
  case 'c': return size ? GPUTIME_ARGUMENT_UNSUPPORTED : GPUTIME_ARGUMENT_INT;
  case 's': return size ? GPUTIME_ARGUMENT_UNSUPPORTED : GPUTIME_ARGUMENT_STRING;
  case 'p': return GPUTIME_ARGUMENT_POINTER;
  case 'm': return GPUTIME_ARGUMENT_ERRNO;
  case '%': return GPUTIME_ARGUMENT_NONE;
  default: return GPUTIME_ARGUMENT_UNSUPPORTED;
  }
}

/* Reads the conversion that starts at a '%'. */
GPUTIME_PORTABLE gputime_conversion gputime_conversion_at(const char *at) {
  gputime_conversion conversion = {.precision = GPUTIME_UNKNOWN};
  do at++;
  while (*at == '-' || *at == '+' || *at == ' ' || *at == '#' || *at == '0' || *at == '\'');
  if ((conversion.star_width = *at == '*'))
    at++;
  else
    while (*at >= '0' && *at <= '9') at++;

  if ((conversion.star_precision = at[0] == '.' && at[1] == '*'))
    at += 2;
  else if (*at == '.')
    for (conversion.precision = 0, at++; *at >= '0' && *at <= '9'; at++)
      conversion.precision = conversion.precision * 10 + (uint64_t)(*at - '0');

  char size = 0;
  if (*at == 'h' || *at == 'l' || *at == 'j' || *at == 'z' || *at == 't' || *at == 'L')
    size = *at++;
  if ((size == 'h' || size == 'l') && *at == size) {
    size = size == 'l' ? 'j' : 'h'; /* Not 'l', or %llf would pass for a double. */
    at++;
  }
  conversion.argument = gputime_argument_of(*at, size);
  conversion.end = at + (*at != 0);
  return conversion;
}

#endif
