#ifndef _STDLIB_H
#define _STDLIB_H

#include <sys/types.h>

#include <gputime/detail/lock_step.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

#define alloca(size) __builtin_alloca(size)

__BEGIN_DECLS
GPUTIME_ENDS_PROGRAM void abort(void);
GPUTIME_ENDS_PROGRAM void exit(int status);
GPUTIME_ENDS_PROGRAM void _Exit(int status);
int atexit(void (*handler)(void));

char *getenv(const char *name);
int setenv(const char *name, const char *value, int replace);
int unsetenv(const char *name);
int putenv(char *entry);

void *malloc(size_t size) __attribute__((__malloc__));
void *calloc(size_t count, size_t size) __attribute__((__malloc__));
void *aligned_alloc(size_t alignment, size_t size) __attribute__((__malloc__));
int posix_memalign(void **memory, size_t alignment, size_t size);
void *realloc(void *memory, size_t size);
void free(void *memory);

int atoi(const char *text);
long atol(const char *text);
long long atoll(const char *text);
double atof(const char *text);
long strtol(const char *__restrict text, char **__restrict end, int base);
long long strtoll(const char *__restrict text, char **__restrict end, int base);
unsigned long strtoul(const char *__restrict text, char **__restrict end, int base);
unsigned long long strtoull(const char *__restrict text, char **__restrict end, int base);
float strtof(const char *__restrict text, char **__restrict end);
double strtod(const char *__restrict text, char **__restrict end);

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *));

int rand(void);
void srand(unsigned seed);
long random(void);
void srandom(unsigned seed);
double drand48(void);
long lrand48(void);
void srand48(long seed);

int abs(int x);
long labs(long x);
long long llabs(long long x);
__END_DECLS

#endif
