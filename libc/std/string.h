/* Byte and string functions. strtok() keeps one place for all threads, so a grid needs
 * strtok_r(). */
#ifndef _STRING_H
#define _STRING_H

#include <strings.h>

__BEGIN_DECLS
void *memchr(const void *bytes, int c, size_t size);
int memcmp(const void *a, const void *b, size_t size);
void *memcpy(void *__restrict to, const void *__restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int c, size_t size);

char *strcat(char *__restrict to, const char *__restrict from);
char *strchr(const char *text, int c);
int strcmp(const char *a, const char *b);
char *strcpy(char *__restrict to, const char *__restrict from);
size_t strlen(const char *text);
int strncmp(const char *a, const char *b, size_t limit);
char *strncpy(char *__restrict to, const char *__restrict from, size_t size);
size_t strnlen(const char *text, size_t limit);
char *strrchr(const char *text, int c);
char *strstr(const char *text, const char *part);
char *strncat(char *__restrict to, const char *__restrict from, size_t limit);
size_t strspn(const char *text, const char *set);
size_t strcspn(const char *text, const char *set);
char *strpbrk(const char *text, const char *set);
char *strtok(char *__restrict text, const char *__restrict separators);
char *strtok_r(char *__restrict text, const char *__restrict separators, char **__restrict rest);
char *strdup(const char *text);
char *strerror(int code);
__END_DECLS

#endif
