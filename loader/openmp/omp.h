/* Stands in front of the runtime's <omp.h>, and replaces its two timing functions. */
#ifndef GPUTIME_OMP_H
#define GPUTIME_OMP_H
#pragma GCC system_header

#include_next <omp.h>

/* The program may have a `bool` of its own. So <stdbool.h> is held off by its guards, GCC's and
 * clang's, until another of our headers includes <gputime/detail/base.h> again. */
#pragma push_macro("_STDBOOL_H")
#pragma push_macro("__STDBOOL_H")
#pragma push_macro("GPUTIME_BASE_H")
#define _STDBOOL_H
#define __STDBOOL_H
#include <gputime/detail/arch.h>
#pragma pop_macro("GPUTIME_BASE_H")
#pragma pop_macro("__STDBOOL_H")
#pragma pop_macro("_STDBOOL_H")

/* A GPU is slow to convert 64 bits to a double. But given these exponents, a counter's low word
 * reads as 2^52 + low, and its high word as 2^84 + high * 2^32. */
#define GPUTIME_LOW_EXPONENT 0x4330000000000000
#define GPUTIME_HIGH_EXPONENT 0x4530000000000000

/* seconds = (high - origin_high) * s_per_tick + (low * s_per_tick + bias_s), in those readings.
 * It is all zero while the rate is unknown. */
typedef struct gputime_seconds {
  double origin_high, bias_s, s_per_tick, step_s;
} gputime_seconds;

/* Defined in wtime.c. Under `requires unified_shared_memory`, clang would reach a `declare target`
 * variable through a pointer that nothing sets. */
extern GPUTIME_ARCH_CONSTANT gputime_seconds gputime_omp_seconds;
#ifdef GPUTIME_GCC_OPENMP
#pragma omp declare target(gputime_omp_seconds)
#endif

#pragma omp declare target
GPUTIME_INLINE double gputime_omp_real(uint64_t bits) {
  double real;
  __builtin_memcpy(&real, &bits, sizeof real);
  return real;
}

/* The large terms cancel exactly only if they are fused, and grouped as they are here. */
GPUTIME_INLINE double gputime_omp_get_wtime(void) {
  if (GPUTIME_ARCH_ON_HOST) return (double)gputime_fixed_frequency_clock() * 1e-9;
  double origin_high = gputime_omp_seconds.origin_high, bias_s = gputime_omp_seconds.bias_s;
  double s_per_tick = gputime_omp_seconds.s_per_tick;
  uint64_t ticks = gputime_fixed_frequency_clock();
  double high = gputime_omp_real(GPUTIME_HIGH_EXPONENT | ticks >> 32);
  double low = gputime_omp_real(GPUTIME_LOW_EXPONENT | (uint32_t)ticks);
  return __builtin_fma(high - origin_high, s_per_tick, __builtin_fma(low, s_per_tick, bias_s));
}

GPUTIME_INLINE double gputime_omp_get_wtick(void) {
  return GPUTIME_ARCH_ON_HOST ? 1e-9 : gputime_omp_seconds.step_s;
}
#pragma omp end declare target

#define omp_get_wtime gputime_omp_get_wtime
#define omp_get_wtick gputime_omp_get_wtick

#endif
