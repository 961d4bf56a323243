/* Keeps the compiler from optimizing away a benchmark's work, one 32-bit word at a time. On these
 * targets an empty asm statement is enough. `zero` and `salt` are for NVIDIA's version: they are
 * zeros that no compiler can see. */
#ifndef GPUTIME_ARCH_KEEP_H
#define GPUTIME_ARCH_KEEP_H

#include <gputime/thread.h>

/* Makes the compiler work `word` out. Pass the result on as the next call's `kept`, and use the
 * last. */
GPUTIME_INLINE uint32_t gputime_arch_keep_word(uint32_t kept, uint32_t word, uint32_t zero) {
  (void)zero;
  __asm__ volatile("" : : GPUTIME_ARCH_REGISTER(word));
  return kept;
}

/* Gives `word` back in such a way that the compiler knows nothing about it. `salt` is new for each
 * value that is hidden, and `index` is the word's place in that value. */
GPUTIME_INLINE uint32_t gputime_arch_hide_word(uint32_t word, uint32_t salt, uint32_t index) {
  (void)salt, (void)index;
  __asm__ volatile("" : "+" GPUTIME_ARCH_REGISTER(word));
  return word;
}

#endif
