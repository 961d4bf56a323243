/* Reading memory that the host changes under a running kernel, with the compiler's own atomics. */
#ifndef GPUTIME_ARCH_LIVE_H
#define GPUTIME_ARCH_LIVE_H

#include <gputime/abi/live.h>

/* Loads a word, and never a stale copy from a cache that the host's writes do not reach. */
GPUTIME_INLINE uint64_t gputime_arch_load_fresh(const uint64_t *at) {
  return __atomic_load_n(at, __ATOMIC_RELAXED);
}

/* Earlier loads come before later ones, and those find no stale copy in any cache. */
GPUTIME_INLINE void gputime_arch_refresh(void) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }

/* Atomically raises a word to at least `value`, and returns what it then is. It is a loop because
 * PCIe carries a compare-and-swap, but no atomic maximum. */
// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it.
GPUTIME_INLINE uint64_t gputime_arch_raise(uint64_t *at, uint64_t value) {
  uint64_t seen = gputime_arch_load_fresh(at);
  while (seen < value)
    if (__atomic_compare_exchange_n(at, &seen, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return value;
  return seen;
}

/* Loads a word that no longer changes. */
GPUTIME_INLINE uint64_t gputime_arch_load_fixed(const uint64_t *at) { return *at; }

/* The same address, in a form that the compiler is likely to keep in a register. */
GPUTIME_INLINE gputime_live *gputime_arch_keep(gputime_live *live) { return live; }

/* Loads all 16 bytes of a gputime_quick at one moment, from the nearest cache. Only a target whose
 * counter counts nanoseconds calls this; of those that use this file, that is GCC's NVIDIA code. */
#ifdef GPUTIME_GCC_OPENMP
/* It returns no struct, as that crashes GCC 12 at -O0. */
GPUTIME_EITHER_SIDE void gputime_gcc_load_quick(gputime_quick *quick, const gputime_quick *at) {
  if (__builtin_acc_on_device(5))
    __asm__ volatile("{ .reg .b64 w; ld.global.ca.v2.u64 {%0, w}, [%3]; mov.b64 {%1, %2}, w; }"
                     : "=r"(quick->base), "=r"(quick->rate), "=r"(quick->until)
                     : "r"(at));
  else /* Other targets have no such load, so give numbers that have expired. */
    quick->until = (uint32_t)(gputime_fixed_frequency_clock() >> GPUTIME_LEASE_SHIFT);
}

GPUTIME_INLINE gputime_quick gputime_arch_load_quick(const gputime_live *live, int kind) {
  gputime_quick quick = {0, 1, 0};
  gputime_gcc_load_quick(&quick, &live->lease.quick[kind]);
  return quick;
}
#else
GPUTIME_INLINE gputime_quick gputime_arch_load_quick(const gputime_live *live, int kind) {
  return live->lease.quick[kind];
}
#endif

#endif
