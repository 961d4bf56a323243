/* Multiplying by a ratio that the host has already turned into fixed point. */
#ifndef GPUTIME_SCALE_H
#define GPUTIME_SCALE_H

/* A coarse tick is 2^28 ticks: 0.27 s at 1 GHz. */
#define GPUTIME_COARSE_SHIFT 28

/* This is not in arch.h, because hosts use it too, and CUDA's host pass must get the plain C. */
#if defined(__NVPTX__) || defined(__CUDA_ARCH__) || defined(__nvptx__)
#include <gputime/arch/nvptx/multiply.h>
#else
#include <gputime/arch/multiply.h>
#endif

/* whole + fraction / 2^64 */
typedef struct gputime_scale {
  uint64_t whole, fraction;
} gputime_scale;

/* floor(x * scale), modulo 2^64. */
GPUTIME_PORTABLE uint64_t gputime_scale_apply(const gputime_scale *scale, uint64_t x) {
  return x * scale->whole + gputime_mulhi64(x, scale->fraction);
}

/* The same, held at 2^63 - 1 (292 years of nanoseconds). */
GPUTIME_PORTABLE uint64_t gputime_scale_saturate(const gputime_scale *scale, uint64_t x) {
  uint64_t whole = x * scale->whole, part = gputime_mulhi64(x, scale->fraction);
  int overflows = gputime_mulhi64(x, scale->whole) || (whole | part | (whole + part)) >> 63;
  return overflows ? GPUTIME_UNKNOWN >> 1 : whole + part;
}

#endif
