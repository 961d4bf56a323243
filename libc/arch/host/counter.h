/* Hosted code, where the counter is CLOCK_MONOTONIC. That includes OpenMP's fallback to the host,
 * and all of GCC's OpenMP: it preprocesses once, and knows its target only when it emits code. */
#ifndef GPUTIME_HOST_COUNTER_H
#define GPUTIME_HOST_COUNTER_H

#include <gputime/detail/base.h>

#define GPUTIME_ARCH_CONSTANT
#define GPUTIME_ARCH_NANOSECONDS 1

#ifdef GPUTIME_GCC_OPENMP
#define GPUTIME_ARCH_ON_HOST (!__builtin_acc_on_device(5)) /* 5 is acc_device_nvidia. */
#define GPUTIME_ARCH_STEP_TICKS 1024
#else
#define GPUTIME_ARCH_ON_HOST 1
#define GPUTIME_ARCH_STEP_TICKS 1
#endif

/* Only the optimizer keeps the other side's branch from each assembler and linker. */
#if defined(__OPTIMIZE__) || defined(__clang__)
#define GPUTIME_EITHER_SIDE GPUTIME_INLINE
#else
#define GPUTIME_EITHER_SIDE static __attribute__((optimize("O2"), noinline, unused))
#endif

/* Under names of our own, because strict ISO modes hide these in <time.h>. */
typedef struct gputime_timespec {
  long s, ns;
} gputime_timespec;
extern int gputime_clock_gettime(int id, gputime_timespec *now) __asm__("clock_gettime");
extern int gputime_nanosleep(const gputime_timespec *length, void *left) __asm__("nanosleep");

GPUTIME_EITHER_SIDE uint64_t gputime_fixed_frequency_clock(void) {
  uint64_t ticks;
  if (GPUTIME_ARCH_ON_HOST) {
    gputime_timespec now;
    gputime_clock_gettime(1, &now); /* CLOCK_MONOTONIC */
    ticks = (uint64_t)now.s * GPUTIME_NS_PER_S + (uint64_t)now.ns;
  } else {
    __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=r"(ticks) : : "memory");
  }
  return ticks;
}

/* The host has no cycle counter that is portable, so it counts nanoseconds here too. */
GPUTIME_EITHER_SIDE uint64_t gputime_processor_clock(void) {
  uint64_t cycles;
  if (GPUTIME_ARCH_ON_HOST) return gputime_fixed_frequency_clock();
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=r"(cycles) : : "memory");
  return cycles;
}

GPUTIME_INLINE uint32_t gputime_processor_clock_bits(void) { return 64; }

/* Linux adds 50 us to a sleep. GCC's PTX must load on GPUs that have no nap, so those poll. */
GPUTIME_EITHER_SIDE void gputime_arch_nap(uint64_t ns) {
  gputime_timespec length = {(long)(ns / GPUTIME_NS_PER_S), (long)(ns % GPUTIME_NS_PER_S)};
  if (GPUTIME_ARCH_ON_HOST && ns > 100000) gputime_nanosleep(&length, NULL);
}

#endif
