/* What ../multiply.h does, in PTX. Given C, NVIDIA's compilers would widen and regroup these
 * products, and ptxas 13.0 miscompiles the high word of a wide product that is then multiplied by a
 * constant. */
#ifndef GPUTIME_NVPTX_MULTIPLY_H
#define GPUTIME_NVPTX_MULTIPLY_H

#include <gputime/detail/base.h>

GPUTIME_PORTABLE uint32_t gputime_mulhi32(uint32_t a, uint32_t b) {
  uint32_t high;
  __asm__("mul.hi.u32 %0, %1, %2;" : "=r"(high) : "r"(a), "r"(b));
  return high;
}

GPUTIME_PORTABLE uint64_t gputime_mulhi64(uint64_t a, uint64_t b) {
  uint64_t high;
  __asm__("mul.hi.u64 %0, %1, %2;" : "=l"(high) : "l"(a), "l"(b));
  return high;
}

GPUTIME_PORTABLE uint32_t gputime_mad32(uint32_t a, uint32_t b, uint32_t c) {
  uint32_t sum;
  __asm__("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));
  return sum;
}

GPUTIME_PORTABLE uint64_t gputime_mad_wide(uint32_t a, uint32_t b, uint64_t c) {
  __asm__("mad.wide.u32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
  return c;
}

GPUTIME_PORTABLE uint64_t gputime_narrow_product(uint64_t x, uint32_t rate, uint64_t origin) {
  __asm__("{ .reg .b32 xl, xh, l, h; .reg .b64 low;\n"
          "  mov.b64 {xl, xh}, %1; mov.b64 {l, h}, %0; add.u32 xh, xh, xh;\n"
          "  mad.lo.cc.u32 l, xh, %2, l; madc.hi.u32 h, xh, %2, h; mov.b64 %0, {l, h};\n"
          "  mul.wide.u32 low, xl, %2; shr.u64 low, low, 31; add.u64 %0, %0, low; }"
          : "+l"(origin)
          : "l"(x), "r"(rate));
  return origin;
}

GPUTIME_PORTABLE uint32_t gputime_narrow_low(uint64_t x, uint32_t rate) {
  uint32_t low;
  __asm__("{ .reg .b32 l, h; .reg .b64 wide; mul.wide.u32 wide, %1, %3; mov.b64 {l, h}, wide;\n"
          "  mad.lo.u32 h, %2, %3, h; shf.l.wrap.b32 %0, l, h, 1; }"
          : "=r"(low)
          : "r"((uint32_t)x), "r"((uint32_t)(x >> 32)), "r"(rate));
  return low;
}

GPUTIME_PORTABLE uint32_t gputime_coarse(uint64_t x) {
  uint32_t coarse;
  __asm__("shf.l.wrap.b32 %0, %1, %2, %3;"
          : "=r"(coarse)
          : "r"((uint32_t)x), "r"((uint32_t)(x >> 32)), "n"(32 - GPUTIME_COARSE_SHIFT));
  return coarse;
}

#endif
