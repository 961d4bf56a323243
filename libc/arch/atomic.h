/* Atomics for the targets on which the compiler's own work. */
#ifndef GPUTIME_ARCH_ATOMIC_H
#define GPUTIME_ARCH_ATOMIC_H

#include <gputime/detail/base.h>

// NOLINTBEGIN(readability-non-const-parameter): the built-ins write through these pointers.
GPUTIME_INLINE uint32_t gputime_arch_exchange(uint32_t *at, uint32_t value) {
  return __atomic_exchange_n(at, value, __ATOMIC_ACQ_REL);
}

GPUTIME_INLINE uint64_t gputime_arch_add(uint64_t *at, uint64_t value) {
  return __atomic_fetch_add(at, value, __ATOMIC_RELAXED);
}

GPUTIME_INLINE void gputime_arch_or(uint32_t *at, uint32_t value) {
  __atomic_fetch_or(at, value, __ATOMIC_RELAXED);
}

GPUTIME_INLINE void gputime_arch_max(uint64_t *at, uint64_t value) {
  __atomic_fetch_max(at, value, __ATOMIC_RELAXED);
}

GPUTIME_INLINE uint64_t gputime_arch_acquire(const volatile uint64_t *at) {
  return __atomic_load_n(at, __ATOMIC_ACQUIRE);
}

GPUTIME_INLINE void gputime_arch_release(volatile uint64_t *at, uint64_t value) {
  __atomic_store_n(at, value, __ATOMIC_RELEASE);
}
// NOLINTEND(readability-non-const-parameter)

#endif
