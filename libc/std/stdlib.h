/* The parts of <stdlib.h> that tests and timed programs need. Any thread may call these. */
#ifndef _STDLIB_H
#define _STDLIB_H

#include <bits/abs.h>
#include <sys/types.h>

#include <gputime/detail/lock_step.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

/* For a smaller alignment than these 128 bits, clang 19 writes PTX that ptxas refuses. */
#define alloca(size) __builtin_alloca_with_align(size, 128)

__BEGIN_DECLS
/* Each ends the whole program, whichever thread calls it. */
GPUTIME_ENDS_PROGRAM void abort(void);
GPUTIME_ENDS_PROGRAM void exit(int status);
GPUTIME_ENDS_PROGRAM void _Exit(int status);
/* Fails after 4,096 handlers, counting the destructors of C++'s static objects. */
int atexit(void (*handler)(void));

/* Changing TZ takes effect at once, with no call to tzset(). */
char *getenv(const char *name);
int setenv(const char *name, const char *value, int replace);
int unsetenv(const char *name);
int putenv(char *entry);

/* All threads share one heap, whose size is --heap. When it is full, these set errno to ENOMEM.
 * Blocks are aligned to 16 bytes, and a size of 0 gives a block too. */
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

/* A heapsort, so equal items may end up in another order than with glibc. */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *));

/* These give glibc's sequences. All threads draw from the same one, under a lock. */
int rand(void);
void srand(unsigned seed);
long random(void);
void srandom(unsigned seed);
double drand48(void);
long lrand48(void);
void srand48(long seed);
__END_DECLS

#endif
