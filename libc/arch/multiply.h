/* The products that clocks and calendars are made of, in plain C. */
#ifndef GPUTIME_ARCH_MULTIPLY_H
#define GPUTIME_ARCH_MULTIPLY_H

#include <gputime/detail/base.h>

GPUTIME_PORTABLE uint32_t gputime_mulhi32(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b >> 32);
}

GPUTIME_PORTABLE uint64_t gputime_mulhi64(uint64_t a, uint64_t b) {
  return (uint64_t)((__uint128_t)a * b >> 64);
}

GPUTIME_PORTABLE uint32_t gputime_mad32(uint32_t a, uint32_t b, uint32_t c) { return a * b + c; }

/* a * b + c, with all 64 bits of the product. */
GPUTIME_PORTABLE uint64_t gputime_mad_wide(uint32_t a, uint32_t b, uint64_t c) {
  return (uint64_t)a * b + c;
}

/* origin + floor(x * rate / 2^31), for x below 2^63. */
GPUTIME_PORTABLE uint64_t gputime_narrow_product(uint64_t x, uint32_t rate, uint64_t origin) {
  return origin + gputime_mulhi64(2 * x, (uint64_t)rate << 32);
}

/* The low word of that product alone. */
GPUTIME_PORTABLE uint32_t gputime_narrow_low(uint64_t x, uint32_t rate) {
  return (uint32_t)(x * rate >> 31);
}

/* Ticks as coarse ticks, modulo 2^32. */
GPUTIME_PORTABLE uint32_t gputime_coarse(uint64_t x) {
  return (uint32_t)(x >> GPUTIME_COARSE_SHIFT);
}

#endif
