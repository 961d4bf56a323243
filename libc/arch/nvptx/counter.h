/* NVIDIA's counters. Inline PTX is the one spelling that clang, nvcc, NVRTC and GCC share. */
#ifndef GPUTIME_NVPTX_COUNTER_H
#define GPUTIME_NVPTX_COUNTER_H

#include <gputime/detail/base.h>

#define GPUTIME_ARCH_KERNEL __attribute__((nvptx_kernel))
#define GPUTIME_ARCH_CONSTANT __attribute__((address_space(4)))
#define GPUTIME_ARCH_NANOSECONDS 1
#define GPUTIME_ARCH_STEP_TICKS 1024 /* Hopper steps by 32 ns, older GPUs by about 1 us. */

GPUTIME_INLINE uint64_t gputime_fixed_frequency_clock(void) {
  uint64_t ticks;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(ticks) : : "memory");
  return ticks;
}

GPUTIME_INLINE uint64_t gputime_processor_clock(void) {
  uint64_t cycles;
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
  return cycles;
}

GPUTIME_INLINE uint32_t gputime_processor_clock_bits(void) { return 64; }

/* The instruction came with sm_70, and never sleeps much beyond 1 ms. */
GPUTIME_INLINE void gputime_arch_nap(uint64_t ns) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ > 0 && __CUDA_ARCH__ < 700
  (void)ns;
#else
  __asm__ volatile("nanosleep.u32 %0;" : : "r"((uint32_t)(ns < 500000 ? ns : 500000)));
#endif
}

#endif
