/* Searching, comparing, copying and filling bytes. */
#include <stdint.h>
#include <string.h>

/* A GPU loads or stores 16 aligned bytes as quickly as one. */
typedef unsigned char bulk __attribute__((vector_size(16), may_alias));

static bool is_aligned(uintptr_t address) { return address % sizeof(bulk) == 0; }

void *memchr(const void *bytes, int c, size_t size) {
  for (const unsigned char *at = bytes; size--; at++)
    if (*at == (unsigned char)c) return (void *)at;
  return NULL;
}

int memcmp(const void *a, const void *b, size_t size) {
  for (const unsigned char *x = a, *y = b; size--; x++, y++)
    if (*x != *y) return *x - *y;
  return 0;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
  size_t i = 0;
  if (is_aligned((uintptr_t)to | (uintptr_t)from))
    for (; size - i >= sizeof(bulk); i += sizeof(bulk))
      *(bulk *)((char *)to + i) = *(const bulk *)((const char *)from + i);
  for (; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memmove(void *to, const void *from, size_t size) {
  if ((uintptr_t)to < (uintptr_t)from)
    for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  else
    while (size--) ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

void *memset(void *to, int c, size_t size) {
  size_t i = 0;
  if (is_aligned((uintptr_t)to))
    for (; size - i >= sizeof(bulk); i += sizeof(bulk))
      *(bulk *)((char *)to + i) = (bulk){} + (unsigned char)c;
  for (; i < size; i++) ((char *)to)[i] = (char)c;
  return to;
}
