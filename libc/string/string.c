/* Measuring, comparing, copying and searching strings. */
#include <stdint.h>
#include <string.h>

size_t strnlen(const char *text, size_t limit) {
  size_t size = 0;
  while (size < limit && text[size]) size++;
  return size;
}

size_t strlen(const char *text) { return strnlen(text, SIZE_MAX); }

int strncmp(const char *a, const char *b, size_t limit) {
  for (; limit--; a++, b++)
    if (*a != *b || !*a) return (unsigned char)*a - (unsigned char)*b;
  return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }

char *strcpy(char *restrict to, const char *restrict from) {
  return memcpy(to, from, strlen(from) + 1);
}

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  size_t copied = strnlen(from, size);
  memset(to + copied, 0, size - copied);
  return memcpy(to, from, copied);
}

[[gnu::weak]] char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  size_t size = strnlen(from, limit);
  ((char *)memcpy(to + strlen(to), from, size))[size] = '\0';
  return to;
}

char *strcat(char *restrict to, const char *restrict from) { return strncat(to, from, SIZE_MAX); }

char *strchr(const char *text, int c) {
  for (; *text != (char)c; text++)
    if (!*text) return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int c) {
  for (size_t i = strlen(text) + 1; i--;)
    if (text[i] == (char)c) return (char *)text + i;
  return NULL;
}

char *strstr(const char *text, const char *part) {
  for (size_t size = strlen(part); strncmp(text, part, size) != 0; text++)
    if (!*text) return NULL;
  return (char *)text;
}
