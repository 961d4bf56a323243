/* Splitting text into words, and comparing them whatever their case. */
#include <ctype.h>
#include <string.h>

static size_t span(const char *text, const char *set, bool inside) {
  size_t size = 0;
  while (text[size] && (strchr(set, text[size]) != nullptr) == inside) size++;
  return size;
}

size_t strspn(const char *text, const char *set) { return span(text, set, true); }

size_t strcspn(const char *text, const char *set) { return span(text, set, false); }

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : nullptr;
}

char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest) {
  char *word = text ? text : *rest;
  if (!word) return nullptr;
  word += strspn(word, separators);
  *rest = word + strcspn(word, separators);
  if (**rest) *(*rest)++ = '\0';
  return *word ? word : nullptr;
}

char *strtok(char *restrict text, const char *restrict separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}

int strncasecmp(const char *a, const char *b, size_t limit) {
  for (; limit--; a++, b++) {
    int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
    if (difference || !*a) return difference;
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, (size_t)-1); }
