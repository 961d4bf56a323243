/* The counters of ordinary host code, where both are CLOCK_MONOTONIC. This also serves OpenMP
 * regions that fall back on the host, and all of GCC's OpenMP. GCC preprocesses a file once for
 * both host and GPU, so there each function chooses its side with an `if` that the optimizer
 * resolves. */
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

/* Marks a function with such an `if`. It must be optimized even at -O0, or the host's assembler
 * would see PTX, and the GPU's linker a call to the host's libc. */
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

/* Short naps just return, as Linux adds 50 us to a sleep. So do all naps on a GPU, as GCC's PTX
 * must load on ones that have no such instruction. */
GPUTIME_EITHER_SIDE void gputime_arch_nap(uint64_t ns) {
  gputime_timespec length = {(long)(ns / GPUTIME_NS_PER_S), (long)(ns % GPUTIME_NS_PER_S)};
  if (GPUTIME_ARCH_ON_HOST && ns > 100000) gputime_nanosleep(&length, NULL);
}

#endif
