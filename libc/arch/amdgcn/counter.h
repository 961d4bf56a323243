/* AMD's counters. The compiler picks each family's instruction. */
#ifndef GPUTIME_AMDGCN_COUNTER_H
#define GPUTIME_AMDGCN_COUNTER_H

#include <gputime/detail/base.h>

#define GPUTIME_ARCH_KERNEL __attribute__((amdgpu_kernel))
#define GPUTIME_ARCH_CONSTANT __attribute__((address_space(4), section(".data")))
#define GPUTIME_ARCH_NANOSECONDS 0
#define GPUTIME_ARCH_STEP_TICKS 1

/* Neither the optimizer nor the instruction scheduler moves work across this. */
GPUTIME_INLINE void gputime_arch_pin(void) {
  __asm__ volatile("" : : : "memory");
  __builtin_amdgcn_sched_barrier(0);
}

GPUTIME_INLINE uint64_t gputime_fixed_frequency_clock(void) {
  gputime_arch_pin();
#if __has_builtin(__builtin_readsteadycounter)
  uint64_t ticks = __builtin_readsteadycounter();
#elif defined(__GFX11__) || defined(__GFX12__) /* The clang of an older ROCm. */
  uint64_t ticks = __builtin_amdgcn_s_sendmsg_rtnl(0x83); /* MSG_RTN_GET_REALTIME */
#else
  uint64_t ticks = __builtin_amdgcn_s_memrealtime();
#endif
  gputime_arch_pin();
  return ticks;
}

GPUTIME_INLINE uint64_t gputime_processor_clock(void) {
  gputime_arch_pin();
  uint64_t cycles = __builtin_readcyclecounter();
  gputime_arch_pin();
  return cycles;
}

GPUTIME_INLINE uint32_t gputime_processor_clock_bits(void) {
#if defined(__GFX11__)
  return 20;
#elif defined(__GFX12__)
  return 60; /* AMD's documents give both 60 and 64. */
#else
  return 64;
#endif
}

/* s_sleep takes a constant, in units of 64 cycles. These sleep for no more than twice `ns` at any
 * clock of 200 MHz or more. */
GPUTIME_INLINE void gputime_arch_nap(uint64_t ns) {
  if (ns >= 20480)
    __builtin_amdgcn_s_sleep(127);
  else if (ns >= 1280)
    __builtin_amdgcn_s_sleep(8);
  else if (ns >= 160)
    __builtin_amdgcn_s_sleep(1);
}

#endif
