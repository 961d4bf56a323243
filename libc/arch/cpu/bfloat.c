/* What clang calls to round a real to a bfloat16. libgcc has these only from GCC 13. */
#include <stdint.h>

/* A bfloat16 is the upper half of a float. This rounds to the nearest, and a tie to even. */
[[gnu::weak]] __bf16 __truncsfbf2(float x) {
  uint32_t bits = __builtin_bit_cast(uint32_t, x);
  bits = __builtin_isnan(x) ? bits | 1 << 22 : bits + 0x7fff + (bits >> 16 & 1);
  return __builtin_bit_cast(__bf16, (uint16_t)(bits >> 16));
}

/* Rounding to a float first could make a tie of what was not one. So an inexact float is chosen to
 * have a last bit of 1, which no tie has. */
[[gnu::weak]] __bf16 __truncdfbf2(double x) {
  float near = (float)x;
  uint32_t bits = __builtin_bit_cast(uint32_t, near);
  if (near != x) bits = (bits - (__builtin_fabs(near) > __builtin_fabs(x))) | 1;
  return __truncsfbf2(__builtin_bit_cast(float, bits));
}
