/* Filling in a struct of which the caller may know an older or a newer version. */
#ifndef GPUTIME_SIZED_H
#define GPUTIME_SIZED_H

#include <string.h>

/* What does not fit is left out, and what is missing is zeros. */
static inline void copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
  memset(to, 0, to_size);
  memcpy(to, from, to_size < from_size ? to_size : from_size);
}

#endif
