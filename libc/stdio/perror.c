/* perror() and strerror(). The texts are the host's, by way of printf's %m. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#pragma clang diagnostic ignored "-Wformat-non-iso"

void perror(const char *prefix) {
  bool has_prefix = prefix && *prefix;
  fprintf(stderr, "%s%s%m\n", has_prefix ? prefix : "", has_prefix ? ": " : "");
}

/* Each of Linux's codes has its own buffer, so threads that race write the same bytes. */
char *strerror(int code) {
  enum { CODES = 134, LONGEST = 56 };
  static char texts[CODES + 1][LONGEST];
  char *text = texts[(unsigned)code < CODES ? code : CODES];
  int kept = errno;
  errno = code;
  snprintf(text, LONGEST, "%m");
  errno = kept;
  return text;
}
