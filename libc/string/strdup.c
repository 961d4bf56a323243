/* strdup(), apart from the other string functions so that those do not bring in the heap. */
#include <stdlib.h>
#include <string.h>

char *strdup(const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = malloc(size);
  return copy ? memcpy(copy, text, size) : nullptr;
}
