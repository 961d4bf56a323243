/* On a GPU this is clang's header. The CPU target has the same names: there each thread is a warp
 * of one lane. */
#if defined(__NVPTX__) || defined(__AMDGPU__)
#include_next <gpuintrin.h>
#elif !defined(_GPUINTRIN_H)
#define _GPUINTRIN_H

#include <gputime/thread.h>

/* The CPU has one copy of shared memory, so blocks must take turns with it. The pragma marks an
 * image that uses any. */
#define __gpu_local _Pragma("comment(lib, \"shared_memory.ld\")")
#define __gpu_private
#define __gpu_constant
#define __gpu_global
#define __gpu_generic

#define __GPU_X_DIM 0
#define __GPU_Y_DIM 1
#define __GPU_Z_DIM 2

#define __GPU_AXES(name, member)                                             \
  GPUTIME_INLINE uint32_t __gpu_##name(int axis) {                           \
    return gputime_thread_position().member[axis];                           \
  }                                                                          \
  GPUTIME_INLINE uint32_t __gpu_##name##_x(void) { return __gpu_##name(0); } \
  GPUTIME_INLINE uint32_t __gpu_##name##_y(void) { return __gpu_##name(1); } \
  GPUTIME_INLINE uint32_t __gpu_##name##_z(void) { return __gpu_##name(2); }
__GPU_AXES(num_blocks, shape.blocks)
__GPU_AXES(num_threads, shape.threads)
__GPU_AXES(block_id, block)
__GPU_AXES(thread_id, thread)

GPUTIME_INLINE void __gpu_sync_threads(void) { gputime_cpu_machine.barrier(); }
GPUTIME_INLINE void __gpu_exit(void) { gputime_arch_end_thread(); }
GPUTIME_INLINE void __gpu_thread_suspend(void) { gputime_arch_nap(0); }

GPUTIME_INLINE uint32_t __gpu_num_lanes(void) { return 1; }
GPUTIME_INLINE uint32_t __gpu_lane_id(void) { return 0; }
GPUTIME_INLINE uint64_t __gpu_lane_mask(void) { return 1; }
GPUTIME_INLINE void __gpu_sync_lane(uint64_t mask) { (void)mask; }
GPUTIME_INLINE uint64_t __gpu_first_lane_id(uint64_t mask) { return (void)mask, 0; }
GPUTIME_INLINE bool __gpu_is_first_in_lane(uint64_t mask) { return (void)mask, true; }
GPUTIME_INLINE uint64_t __gpu_ballot(uint64_t mask, bool x) { return mask & x; }

/* Whatever a lane asks of its warp, it gets its own value back. */
#define __GPU_ALONE(T, suffix)                                                                     \
  GPUTIME_INLINE T __gpu_read_first_lane_##suffix(uint64_t mask, T x) { return (void)mask, x; }    \
  GPUTIME_INLINE T __gpu_lane_scan_##suffix(uint64_t mask, T x) { return (void)mask, x; }          \
  GPUTIME_INLINE T __gpu_lane_sum_##suffix(uint64_t mask, T x) { return (void)mask, x; }           \
  GPUTIME_INLINE T __gpu_shuffle_idx_##suffix(uint64_t mask, uint32_t lane, T x, uint32_t width) { \
    return (void)mask, (void)lane, (void)width, x;                                                 \
  }
__GPU_ALONE(uint32_t, u32)
__GPU_ALONE(uint64_t, u64)
__GPU_ALONE(float, f32)
__GPU_ALONE(double, f64)

#endif
