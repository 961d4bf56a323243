/* What ../keep.h does, for NVIDIA. ptxas never sees an empty asm statement, and a store would cost
 * 20 cycles, so each is one multiply-add. */
#ifndef GPUTIME_NVPTX_KEEP_H
#define GPUTIME_NVPTX_KEEP_H

#include <gputime/detail/base.h>

/* The words become the coefficients of a polynomial in an unknown, so no two can cancel. */
GPUTIME_INLINE uint32_t gputime_arch_keep_word(uint32_t kept, uint32_t word, uint32_t zero) {
  __asm__ volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(kept) : "r"(zero), "r"(word));
  return kept;
}

/* Each word has a factor of its own, so that equal words do not stay equal. */
GPUTIME_INLINE uint32_t gputime_arch_hide_word(uint32_t word, uint32_t salt, uint32_t index) {
  uint32_t factor = (2 * index + 1) * 0x9e3779b1U;
  __asm__ volatile("mad.lo.u32 %0, %1, %2, %0;" : "+r"(word) : "r"(salt), "r"(factor));
  return word;
}

#endif
