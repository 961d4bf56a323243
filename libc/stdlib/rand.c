/* Random numbers in glibc's sequences, so that a program prints what it prints on the host. All
 * threads draw from one sequence. */
#include <stdlib.h>

#include "lock.h"

/* Each number is the sum of those 3 and 31 places before it. */
enum { SHORT_LAG = 3, LONG_LAG = 31, WARM_UP = 310 };

static struct {
  uint32_t lock, oldest, last[LONG_LAG];
  bool seeded;
} sum;

static uint32_t next(void) {
  uint32_t at = sum.oldest;
  sum.oldest = (at + 1) % LONG_LAG;
  return sum.last[at] += sum.last[(at + LONG_LAG - SHORT_LAG) % LONG_LAG];
}

/* Park and Miller's generator makes the first numbers. */
[[gnu::noinline]] static void start(unsigned seed) {
  int64_t value = seed ? (int32_t)seed : 1;
#pragma nounroll
  for (int i = 0; i < LONG_LAG; i++) {
    sum.last[i] = (uint32_t)value;
    value = value * 16807 % RAND_MAX;
    if (value < 0) value += RAND_MAX;
  }
  sum.oldest = SHORT_LAG;
  sum.seeded = true;
#pragma nounroll
  for (int i = 0; i < WARM_UP; i++) next();
}

void srand(unsigned seed) { LOCKED(&sum.lock) start(seed); }

long random(void) {
  uint32_t number = 0;
  LOCKED(&sum.lock) {
    if (!sum.seeded) start(1);
    number = next();
  }
  return number >> 1;
}

void srandom(unsigned seed) { srand(seed); }

int rand(void) { return (int)random(); }

/* POSIX gives the constants of this one. */
static struct {
  uint32_t lock;
  uint64_t value;
} rand48;

static uint64_t next48(void) {
  uint64_t value = 0;
  LOCKED(&rand48.lock) value = rand48.value = (rand48.value * 0x5deece66d + 11) % (1ULL << 48);
  return value;
}

void srand48(long seed) { LOCKED(&rand48.lock) rand48.value = (uint64_t)seed << 16 | 0x330e; }

double drand48(void) { return (double)next48() * 0x1p-48; }

long lrand48(void) { return (long)(next48() >> 17); }
