/* Where the calling thread is in its launch. gputime_thread_position() gives its block, its thread
 * and the launch's shape along each axis, and the functions below count from those. */
#ifndef GPUTIME_THREAD_H
#define GPUTIME_THREAD_H

#include <gputime/detail/arch.h>

/* Each arch/ folder's thread.h defines gputime_thread_position(), and for the library's own use:
 *   gputime_arch_lane(), _active_lanes()       this lane, and a mask of those running with it
 *   gputime_arch_join_lanes(mask)              waits for those lanes, if lanes run independently
 *   GPUTIME_ARCH_LOCKSTEP                      1 if a warp has several lanes that run as one
 *   gputime_arch_sm(), _warp()                 where it runs: numbers below 4096 and 1024
 *   gputime_arch_end_thread()                  leaves the kernel
 *   gputime_arch_barrier_word()                any value; if it is used, no work moves across it
 *   gputime_arch_exchange(), _add(), _or(), _max()  atomics on device memory; the first two
 *                                              return the old value
 *   gputime_arch_acquire(), _release()         a load and a store that the host sees in order
 *   GPUTIME_ARCH_REGISTER                      the asm constraint for a lane's 32-bit register
 *   GPUTIME_ARCH_LINKER_ARRAY(type, name)      declares a bound of .init_array or .fini_array */
#ifndef GPUTIME_ARCH_THREAD
#error "tests and spans are for device code: build this file with `gputime cc`, nvcc or hipcc"
#endif
#include GPUTIME_ARCH_THREAD

/* The number of threads in the launch. */
GPUTIME_INLINE uint64_t gputime_thread_count(void) {
  gputime_position at = gputime_thread_position();
  return gputime_volume(at.shape.blocks) * gputime_volume(at.shape.threads);
}

/* This block's number in the grid, from 0, with x running fastest. */
GPUTIME_INLINE uint64_t gputime_block_index(void) {
  gputime_position at = gputime_thread_position();
  const uint32_t *blocks = at.shape.blocks;
  return ((uint64_t)at.block[2] * blocks[1] + at.block[1]) * blocks[0] + at.block[0];
}

/* This thread's number in the launch, from 0: x runs fastest, and threads faster than blocks. */
GPUTIME_INLINE uint64_t gputime_thread_index(void) {
  gputime_position at = gputime_thread_position();
  const uint32_t *threads = at.shape.threads;
  uint32_t thread = (at.thread[2] * threads[1] + at.thread[1]) * threads[0] + at.thread[0];
  return gputime_block_index() * gputime_volume(threads) + thread;
}

/* True in exactly one of the lanes that call it together. */
GPUTIME_INLINE bool gputime_first_lane(void) {
  return !(gputime_arch_active_lanes() & ((1ULL << gputime_arch_lane()) - 1));
}

/* Runs a statement in one lane at a time, so that no lane waits on a lock that its own warp holds.
 */
#define GPUTIME_EACH_LANE                                                   \
  for (uint64_t gputime_lanes = gputime_arch_active_lanes(); gputime_lanes; \
       gputime_lanes &= gputime_lanes - 1)                                  \
    if ((gputime_lanes & (0 - gputime_lanes)) == 1ULL << gputime_arch_lane())

#endif
