/* Between the bits of a floating-point number, 16, 32 or 64 wide, and a double. */
#ifndef SIM_REAL_H
#define SIM_REAL_H

#include "sim.h"

union real {
  u64 bits;
  _Float16 f16;
  float f32;
  double f64;
};

static inline double real_from(u64 bits, unsigned width) {
  union real real = {bits};
  return width == 64 ? real.f64 : width == 32 ? real.f32 : (double)real.f16;
}

static inline u64 real_bits(double value, unsigned width) {
  union real real = {0};
  if (width == 64)
    real.f64 = value;
  else if (width == 32)
    real.f32 = (float)value;
  else
    real.f16 = (_Float16)value;
  return real.bits;
}

#endif
