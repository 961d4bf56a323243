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

[[gnu::weak]] int putc(int c, FILE *stream) { return fputc(c, stream); }

int putchar(int c) { return fputc(c, stdout); }

int fflush(FILE *stream) {
  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_FLUSH);
    gputime_letter_word(&letter, (uintptr_t)stream);
    gputime_letter_send(&letter);
  }
  return 0;
}

// NOLINTBEGIN(readability-non-const-parameter): C gives the types.
[[gnu::weak]] int setvbuf(FILE *restrict stream, char *restrict buffer, int mode, size_t size) {
  (void)stream, (void)buffer, (void)size;
  return mode == _IOFBF || mode == _IOLBF || mode == _IONBF ? 0 : -1;
}

[[gnu::weak]] void setbuf(FILE *restrict stream, char *restrict buffer) {
  (void)stream, (void)buffer;
}
// NOLINTEND(readability-non-const-parameter)
