/* Storing a span's record, on the targets on which the compiler needs no help. */
#ifndef GPUTIME_ARCH_RECORD_H
#define GPUTIME_ARCH_RECORD_H

#include <gputime/abi/span.h>

/* How many low bits of the steady counter never change. */
#define GPUTIME_ARCH_IDLE_BITS 0

/* Each is one store, if `writes`. It is volatile, as the host may read it while the kernel runs. */
GPUTIME_INLINE void gputime_arch_record(bool writes, uint64_t at, uint64_t word) {
  if (writes) *(volatile uint64_t *)at = word;
}

GPUTIME_INLINE void gputime_arch_record_both(bool writes, uint64_t at, uint64_t first,
                                             uint64_t second) {
  typedef uint64_t pair __attribute__((vector_size(GPUTIME_CELL_SIZE)));
  const pair both = {first, second};
  if (writes) *(volatile pair *)at = both;
}

#endif
