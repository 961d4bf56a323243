/* <math.h> from OCML, one of ROCm's device libraries. */
#define FLOAT(name) __ocml_##name##_f32
#define DOUBLE(name) __ocml_##name##_f64

/* OCML's options: every corner case, and the code for gfx9, which suits gfx8 and later too. */
#define OPTION __attribute__((address_space(4))) const
OPTION bool __oclc_finite_only_opt = false, __oclc_unsafe_math_opt = false, __oclc_daz_opt = false;
OPTION bool __oclc_correctly_rounded_sqrt32 = true;
OPTION int __oclc_ISA_version = 9000;

/* OCML gives a second result through a pointer to the stack. */
#define ON_STACK(type) __attribute__((address_space(5))) type *
#define TWO_RESULTS(T, Second, vendor, ...)                   \
  Second second;                                              \
  T first = vendor(__VA_ARGS__, (ON_STACK(Second)) & second); \
  *out = second

#define REST(T, f, VENDOR)                                                \
  T VENDOR(frexp)(T, ON_STACK(int)), VENDOR(remquo)(T, T, ON_STACK(int)); \
  T VENDOR(modf)(T, ON_STACK(T)), VENDOR(sincos)(T, ON_STACK(T));         \
  [[gnu::weak]] T frexp##f(T x, int *out) {                               \
    TWO_RESULTS(T, int, VENDOR(frexp), x);                                \
    return first;                                                         \
  }                                                                       \
  [[gnu::weak]] T modf##f(T x, T *out) {                                  \
    TWO_RESULTS(T, T, VENDOR(modf), x);                                   \
    return first;                                                         \
  }                                                                       \
  [[gnu::weak]] T remquo##f(T x, T y, int *out) {                         \
    TWO_RESULTS(T, int, VENDOR(remquo), x, y);                            \
    return first;                                                         \
  }                                                                       \
  [[gnu::weak]] void sincos##f(T x, T *sine, T *out) {                    \
    TWO_RESULTS(T, T, VENDOR(sincos), x);                                 \
    *sine = first;                                                        \
  }

/* What clang 19's complex arithmetic needs. */
#define __OPENMP_AMDGCN__
int __ocml_isnan_f64(double), __ocml_isinf_f64(double), __ocml_isfinite_f64(double);
int __ocml_isnan_f32(float), __ocml_isinf_f32(float), __ocml_isfinite_f32(float);

#include "../wrap.h"
