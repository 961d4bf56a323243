/* Threads on the CPU target: each lane is a host thread, and a warp of its own. */
#ifndef GPUTIME_CPU_THREAD_H
#define GPUTIME_CPU_THREAD_H

#include <gputime/arch/atomic.h>
#include <gputime/arch/cpu/counter.h>

#define GPUTIME_ARCH_REGISTER "r"
#define GPUTIME_ARCH_LOCKSTEP 0
#define GPUTIME_ARCH_LINKER_ARRAY(type, name) extern type name[]

GPUTIME_INLINE gputime_position gputime_thread_position(void) {
  return *gputime_cpu_machine.position();
}

GPUTIME_INLINE uint32_t gputime_arch_lane(void) { return 0; }

/* An SM is a group of host threads that runs one block after another. */
GPUTIME_INLINE uint32_t gputime_arch_sm(void) {
  return gputime_cpu_machine.host_thread() /
         (uint32_t)gputime_volume(gputime_cpu_machine.position()->shape.threads);
}

GPUTIME_INLINE uint32_t gputime_arch_warp(void) {
  return gputime_cpu_machine.host_thread() %
         (uint32_t)gputime_volume(gputime_cpu_machine.position()->shape.threads);
}

GPUTIME_INLINE uint64_t gputime_arch_active_lanes(void) { return 1; }

GPUTIME_INLINE void gputime_arch_join_lanes(uint64_t lanes) { (void)lanes; }

GPUTIME_INLINE uint32_t gputime_arch_barrier_word(void) { return 0; }

GPUTIME_INLINE void gputime_arch_end_thread(void) { gputime_cpu_machine.end_thread(); }

#endif
