/* Input. The host scans, and says what to store through each pointer. */
#include <stdio.h>

#include "reply.h"

// NOLINTBEGIN(readability-non-const-parameter): va_list is a pointer on some targets.
[[gnu::noinline]] static int scan(uintptr_t stream, const char *text, const char *format,
                                  va_list pointers) {
  int count = 0;
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_SCAN);
    gputime_letter_word(&letter, stream);
    gputime_letter_word(&letter, sizeof(long double));
    gputime_letter_text(&letter, format, GPUTIME_UNKNOWN);
    gputime_letter_text(&letter, text, GPUTIME_UNKNOWN);
    count = gputime_letter_ask(&letter);
    struct reply reply = {&letter};
    for (uint64_t size; reply_read(&reply, &size, sizeof size), size;)
      reply_read(&reply, va_arg(pointers, void *), size);
    gputime_letter_close(&letter);
  }
  return count;
}
// NOLINTEND(readability-non-const-parameter)

#define SCAN(stream, text)                                       \
  va_list pointers;                                              \
  va_start(pointers, format);                                    \
  int count = scan((uintptr_t)(stream), text, format, pointers); \
  va_end(pointers);                                              \
  return count

int scanf(const char *restrict format, ...) { SCAN(stdin, ""); }

int fscanf(FILE *restrict stream, const char *restrict format, ...) { SCAN(stream, ""); }

int sscanf(const char *restrict text, const char *restrict format, ...) {
  SCAN(GPUTIME_STRING, text);
}

int fgetc(FILE *stream) {
  char c;
  return fscanf(stream, "%c", &c) == 1 ? (unsigned char)c : EOF;
}

int getchar(void) { return fgetc(stdin); }

char *fgets(char *restrict line, int size, FILE *restrict stream) {
  int length = 0, c = 0;
  while (length < size - 1 && c != '\n' && (c = fgetc(stream)) != EOF) line[length++] = (char)c;
  if (size < 1 || (c == EOF && !length)) return nullptr;
  line[length] = '\0';
  return line;
}
