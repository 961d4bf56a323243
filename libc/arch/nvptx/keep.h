/* What ../keep.h does, for NVIDIA. An empty asm statement leaves nothing in the PTX, so ptxas would
 * still drop the work; and a store would cost 20 cycles. So each of these is one multiply-add. */
#ifndef GPUTIME_NVPTX_KEEP_H
#define GPUTIME_NVPTX_KEEP_H

#include <gputime/detail/base.h>

/* kept * zero + word. As ptxas cannot know that `zero` is 0, every word seems to count, and no two
 * can cancel. */
GPUTIME_INLINE uint32_t gputime_arch_keep_word(uint32_t kept, uint32_t word, uint32_t zero) {
  __asm__ volatile("mad.lo.u32 %0, %0, %1, %2;" : "+r"(kept) : "r"(zero), "r"(word));
  return kept;
}

/* word + salt * factor. Each index has a factor of its own, so that ptxas cannot tell that equal
 * words stay equal. */
GPUTIME_INLINE uint32_t gputime_arch_hide_word(uint32_t word, uint32_t salt, uint32_t index) {
  uint32_t factor = (2 * index + 1) * 0x9e3779b1U;
  __asm__ volatile("mad.lo.u32 %0, %1, %2, %0;" : "+r"(word) : "r"(salt), "r"(factor));
  return word;
}

#endif
