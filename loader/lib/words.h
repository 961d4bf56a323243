/* Copying memory that another processor may be reading. */
#ifndef GPUTIME_WORDS_H
#define GPUTIME_WORDS_H

#include <gputime/detail/base.h>

/* Both addresses and the size must be multiples of 8. No reader sees half of a word. */
static inline void copy_words(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size / sizeof(uint64_t); i++)
    __atomic_store_n((uint64_t *)to + i,
                     __atomic_load_n((const uint64_t *)from + i, __ATOMIC_ACQUIRE),
                     __ATOMIC_SEQ_CST);
}

#endif
