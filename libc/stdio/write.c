/* Output that needs no formatting. */
#include <stdio.h>
#include <string.h>

#include <gputime/detail/mailbox.h>

static __attribute__((noinline)) void put(FILE *stream, const char *bytes, size_t size,
                                          bool newline) {
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_WRITE);
    gputime_letter_word(&letter, (uintptr_t)stream);
    gputime_letter_bytes(&letter, bytes, size);
    gputime_letter_word(&letter, newline);
    gputime_letter_send(&letter);
  }
}

size_t fwrite(const void *restrict items, size_t size, size_t count, FILE *restrict stream) {
  put(stream, items, size * count, false);
  return size ? count : 0;
}

int fputs(const char *restrict text, FILE *restrict stream) {
  put(stream, text, strlen(text), false);
  return 1;
}

int puts(const char *text) {
  put(stdout, text, strlen(text), true);
  return 1;
}

int fputc(int c, FILE *stream) {
  char byte = (char)c;
  put(stream, &byte, 1, false);
  return (unsigned char)c;
}

int putchar(int c) { return fputc(c, stdout); }

int fflush(FILE *stream) {
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_FLUSH);
    gputime_letter_word(&letter, (uintptr_t)stream);
    gputime_letter_send(&letter);
  }
  return 0;
}
