/* What ../live.h does, in PTX that every NVIDIA GPU takes. */
#ifndef GPUTIME_NVPTX_LIVE_H
#define GPUTIME_NVPTX_LIVE_H

#include <gputime/abi/live.h>

GPUTIME_INLINE uint64_t gputime_arch_load_fresh(const uint64_t *at) {
  uint64_t value;
  __asm__ volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(value) : "l"(at) : "memory");
  return value;
}

/* The fence also empties this SM's L1 cache. */
GPUTIME_INLINE void gputime_arch_refresh(void) { __asm__ volatile("membar.gl;" : : : "memory"); }

// NOLINTNEXTLINE(readability-non-const-parameter): the instruction writes through it.
GPUTIME_INLINE uint64_t gputime_arch_raise(uint64_t *at, uint64_t value) {
  uint64_t seen;
  __asm__ volatile("atom.global.max.u64 %0, [%1], %2;"
                   : "=l"(seen)
                   : "l"(at), "l"(value)
                   : "memory");
  return seen > value ? seen : value;
}

/* The mask changes nothing. Without it, ptxas fetches the address anew in each turn of a loop. */
GPUTIME_INLINE gputime_live *gputime_arch_keep(gputime_live *live) {
#ifdef __clang__ /* clang moves no asm out of a loop; nvcc moves only asm far enough. */
  return (gputime_live *)((uint64_t)live & 0x7ffffffffffffff0);
#else
  __asm__("and.b64 %0, %0, 0x7ffffffffffffff0;" : "+l"(live));
  return live;
#endif
}

GPUTIME_INLINE gputime_quick gputime_arch_load_quick(const gputime_live *live, int kind) {
  gputime_quick quick;
  uint32_t low, high;
  __asm__ volatile("ld.global.ca.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(low), "=r"(high), "=r"(quick.rate), "=r"(quick.until)
                   : "l"(&live->lease.quick[kind]));
  quick.base = (uint64_t)high << 32 | low;
  return quick;
}

/* Loads a word that no longer changes, so that the load can leave a loop. */
GPUTIME_INLINE uint64_t gputime_arch_load_fixed(const uint64_t *at) {
  uint64_t value;
  __asm__("ld.u64 %0, [%1];" : "=l"(value) : "l"(at));
  return value;
}

#endif
