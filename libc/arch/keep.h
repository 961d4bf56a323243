/* Shielding one word of a benchmark from the compiler, where an empty asm statement does that.
 * `zero` is a 0 that no compiler can see. */
#ifndef GPUTIME_ARCH_KEEP_H
#define GPUTIME_ARCH_KEEP_H

#include <gputime/thread.h>

/* Makes the compiler work `word` out, provided that the result is used in the end. */
GPUTIME_INLINE uint32_t gputime_arch_keep_word(uint32_t kept, uint32_t word, uint32_t zero) {
  (void)zero;
  __asm__ volatile("" : : GPUTIME_ARCH_REGISTER(word));
  return kept;
}

/* Gives `word` back as a new value. `salt` is another zero, which is new for each value, and
 * `index` is the word's place in that value. */
GPUTIME_INLINE uint32_t gputime_arch_hide_word(uint32_t word, uint32_t salt, uint32_t index) {
  (void)salt, (void)index;
  __asm__ volatile("" : "+" GPUTIME_ARCH_REGISTER(word));
  return word;
}

#endif
