/* Threads on NVIDIA GPUs, sm_70 and later. */
#ifndef GPUTIME_NVPTX_THREAD_H
#define GPUTIME_NVPTX_THREAD_H

#include <gputime/abi/launch.h>

#define GPUTIME_ARCH_REGISTER "r"
#define GPUTIME_ARCH_LOCKSTEP 0

/* A cubin has no .init_array or .fini_array, so the loader builds each and points this at it. */
#define GPUTIME_ARCH_LINKER_ARRAY(type, name) GPUTIME_EXPORT type *name

#define GPUTIME_NVPTX_READ_XYZ(to, name)                                                  \
  __asm__("mov.u32 %0, %%" name ".x; mov.u32 %1, %%" name ".y; mov.u32 %2, %%" name ".z;" \
          : "=r"((to)[0]), "=r"((to)[1]), "=r"((to)[2]))

GPUTIME_INLINE gputime_position gputime_thread_position(void) {
  gputime_position position;
  GPUTIME_NVPTX_READ_XYZ(position.block, "ctaid");
  GPUTIME_NVPTX_READ_XYZ(position.thread, "tid");
  GPUTIME_NVPTX_READ_XYZ(position.shape.blocks, "nctaid");
  GPUTIME_NVPTX_READ_XYZ(position.shape.threads, "ntid");
  return position;
}

GPUTIME_INLINE uint32_t gputime_arch_lane(void) {
  uint32_t lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

GPUTIME_INLINE uint32_t gputime_arch_sm(void) {
  uint32_t sm;
  __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

GPUTIME_INLINE uint32_t gputime_arch_warp(void) {
  uint32_t warp;
  __asm__ volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
  return warp;
}

GPUTIME_INLINE uint64_t gputime_arch_active_lanes(void) {
  uint32_t lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

GPUTIME_INLINE void gputime_arch_join_lanes(uint64_t lanes) {
  __asm__ volatile("bar.warp.sync %0;" : : "r"((uint32_t)lanes) : "memory");
}

/* ptxas moves nothing across a clock read. Both halves are used, or it would turn this into a
 * 32-bit read, which is slow. */
GPUTIME_INLINE uint32_t gputime_arch_barrier_word(void) {
  uint64_t cycles = gputime_processor_clock();
  return (uint32_t)(cycles ^ cycles >> 32);
}

GPUTIME_INLINE void gputime_arch_end_thread(void) { __asm__ volatile("exit;" : : : "memory"); }

// NOLINTBEGIN(readability-non-const-parameter): the instructions write through these pointers.
GPUTIME_INLINE uint32_t gputime_arch_exchange(uint32_t *at, uint32_t value) {
  __asm__ volatile("atom.acq_rel.gpu.exch.b32 %0, [%1], %0;" : "+r"(value) : "l"(at) : "memory");
  return value;
}

/* Without .global, even an atomic whose result is unused waits to learn which kind of memory its
 * address is in. */
GPUTIME_INLINE uint64_t gputime_arch_add(uint64_t *at, uint64_t value) {
  __asm__ volatile("atom.global.add.u64 %0, [%1], %0;" : "+l"(value) : "l"(at) : "memory");
  return value;
}

GPUTIME_INLINE void gputime_arch_or(uint32_t *at, uint32_t value) {
  __asm__ volatile("red.or.b32 [%0], %1;" : : "l"(at), "r"(value) : "memory");
}

GPUTIME_INLINE void gputime_arch_max(uint64_t *at, uint64_t value) {
  __asm__ volatile("red.global.max.u64 [%0], %1;" : : "l"(at), "l"(value) : "memory");
}

GPUTIME_INLINE uint64_t gputime_arch_acquire(const volatile uint64_t *at) {
  uint64_t value;
  __asm__ volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(value) : "l"(at) : "memory");
  return value;
}

GPUTIME_INLINE void gputime_arch_release(volatile uint64_t *at, uint64_t value) {
  __asm__ volatile("st.release.sys.u64 [%0], %1;" : : "l"(at), "l"(value) : "memory");
}
// NOLINTEND(readability-non-const-parameter)

#endif
