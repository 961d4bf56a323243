/* Arithmetic on complex numbers, and taking them apart. */
#ifndef _COMPLEX_H
#define _COMPLEX_H

#include <math.h>

#define complex _Complex
#define _Complex_I __builtin_complex(0.0F, 1.0F)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))

#define __COMPLEX(T, f)                                                                \
  static __inline T creal##f(T _Complex z) { return __real__ z; }                      \
  static __inline T cimag##f(T _Complex z) { return __imag__ z; }                      \
  static __inline T _Complex conj##f(T _Complex z) { return ~z; }                      \
  static __inline T cabs##f(T _Complex z) { return hypot##f(__real__ z, __imag__ z); } \
  static __inline T carg##f(T _Complex z) { return atan2##f(__imag__ z, __real__ z); }
__COMPLEX(float, f)
__COMPLEX(double, )
#undef __COMPLEX

#endif
