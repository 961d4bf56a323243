/* What ../record.h does, for NVIDIA. */
#ifndef GPUTIME_NVPTX_RECORD_H
#define GPUTIME_NVPTX_RECORD_H

#include <gputime/abi/span.h>

#define GPUTIME_ARCH_IDLE_BITS 5 /* The finest step is 32 ns. */

/* Streaming stores, so that records leave the cache before the kernel's own data does. With the
 * condition inside, the compiler sees no branch. */
GPUTIME_INLINE void gputime_arch_record(bool writes, uint64_t at, uint64_t word) {
  __asm__ volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.cs.u64 [%1], %2;}"
                   :
                   : "r"((uint32_t)writes), "l"(at), "l"(word));
}

GPUTIME_INLINE void gputime_arch_record_both(bool writes, uint64_t at, uint64_t first,
                                             uint64_t second) {
  __asm__ volatile("{.reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.cs.v2.u64 [%1], {%2, %3};}"
                   :
                   : "r"((uint32_t)writes), "l"(at), "l"(first), "l"(second));
}

#endif
