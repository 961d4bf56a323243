/* A lock among all the threads of a launch. */
#ifndef GPUTIME_STDLIB_LOCK_H
#define GPUTIME_STDLIB_LOCK_H

#include <gputime/thread.h>

/* As GPUTIME_EACH_LANE, but each lane also waits for the one before it to finish. On NVIDIA they
 * would otherwise all ask for the lock at once, which makes a full grid 20 times slower. The
 * statement must not leave by `return` or `break`. */
#define IN_TURN                                                          \
  for (uint64_t lanes = gputime_arch_active_lanes(), left = lanes; left; \
       left &= left - 1, gputime_arch_join_lanes(lanes))                 \
    if ((left & -left) == 1ULL << gputime_arch_lane())

/* Call these inside IN_TURN. A lock starts as 0. In a launch of one thread they do nothing. */
static inline void lock(uint32_t *word) {
  if (gputime_thread_count() == 1) return;
  /* Waiters must not slow the holder. So they nap, and try the exchange only once a plain load has
   * seen the lock free: its fences empty their processor's cache. */
  for (uint32_t wait_ns = 256; gputime_arch_exchange(word, 1);) do {
      gputime_arch_nap(wait_ns);
      if (wait_ns < 1 << 17) wait_ns *= 2;
    } while (*(volatile uint32_t *)word);
}

static inline void unlock(uint32_t *word) {
  if (gputime_thread_count() > 1) gputime_arch_exchange(word, 0);
}

/* Runs a statement under a lock. */
#define LOCKED(word) \
  IN_TURN for (bool held = (lock(word), true); held; held = (unlock(word), false))

#endif
