/* Threads on AMD GPUs. */
#ifndef GPUTIME_AMDGCN_THREAD_H
#define GPUTIME_AMDGCN_THREAD_H

#include <gputime/abi/launch.h>
#include <gputime/arch/atomic.h>

#define GPUTIME_ARCH_REGISTER "v"
#define GPUTIME_ARCH_LOCKSTEP 1
#define GPUTIME_ARCH_LINKER_ARRAY(type, name) extern type name[]

/* The dispatch packet has 16-bit block sizes at byte 4, and grid sizes, in threads, at byte 12. */
GPUTIME_INLINE uint32_t gputime_arch_threads(int axis) {
  return ((const uint16_t *)__builtin_amdgcn_dispatch_ptr())[2 + axis];
}

/* An image has code object version 5 or later, whose implicit arguments spare it the division. */
GPUTIME_INLINE uint32_t gputime_arch_blocks(int axis) {
#ifdef GPUTIME_IMAGE
  return ((const uint32_t *)__builtin_amdgcn_implicitarg_ptr())[axis];
#else
  return ((const uint32_t *)__builtin_amdgcn_dispatch_ptr())[3 + axis] / gputime_arch_threads(axis);
#endif
}

GPUTIME_INLINE gputime_position gputime_thread_position(void) {
  gputime_position position = {
      {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
       __builtin_amdgcn_workgroup_id_z()},
      {__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
       __builtin_amdgcn_workitem_id_z()},
      {{gputime_arch_blocks(0), gputime_arch_blocks(1), gputime_arch_blocks(2)},
       {gputime_arch_threads(0), gputime_arch_threads(1), gputime_arch_threads(2)}}};
  return position;
}

GPUTIME_INLINE uint32_t gputime_arch_lane(void) {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}

/* Reads `count` bits of hardware register `id`, from bit `first` up. */
#define GPUTIME_AMDGCN_BITS(id, first, count) \
  __builtin_amdgcn_s_getreg((id) | (first) << 6 | ((count) - 1) << 11)

#if defined(__GFX8__) || defined(__GFX9__)
/* Register 4 has the wave and its SIMD in bits 0 to 5, and the CU, array and engine in 8 to 15.
 * Register 20 has the chiplet, where there are several. */
GPUTIME_INLINE uint32_t gputime_arch_sm(void) {
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) || \
    defined(__gfx9_4_generic__)
  return GPUTIME_AMDGCN_BITS(20, 0, 4) << 8 | GPUTIME_AMDGCN_BITS(4, 8, 8);
#else
  return GPUTIME_AMDGCN_BITS(4, 8, 8);
#endif
}

GPUTIME_INLINE uint32_t gputime_arch_warp(void) { return GPUTIME_AMDGCN_BITS(4, 0, 6); }
#else
/* Register 23 has the wave at bit 0, its SIMD at 8, the WGP at 10, the array at 16 and the engine
 * at 18. */
GPUTIME_INLINE uint32_t gputime_arch_sm(void) {
  return GPUTIME_AMDGCN_BITS(23, 18, 3) << 5 | GPUTIME_AMDGCN_BITS(23, 16, 1) << 4 |
         GPUTIME_AMDGCN_BITS(23, 10, 4);
}

GPUTIME_INLINE uint32_t gputime_arch_warp(void) {
  return GPUTIME_AMDGCN_BITS(23, 8, 2) << 5 | GPUTIME_AMDGCN_BITS(23, 0, 5);
}
#endif

GPUTIME_INLINE uint64_t gputime_arch_active_lanes(void) { return __builtin_amdgcn_read_exec(); }

GPUTIME_INLINE void gputime_arch_join_lanes(uint64_t lanes) { (void)lanes; }

GPUTIME_INLINE uint32_t gputime_arch_barrier_word(void) { return gputime_arch_pin(), 0; }

/* This ends the whole wave. It is not the built-in, from which LLVM would learn that it does not
 * return: see <gputime/detail/lock_step.h>. */
GPUTIME_INLINE void gputime_arch_end_thread(void) { __asm__ volatile("s_endpgm" : : : "memory"); }

#endif
