/* The functions come from libdevice, ROCm's device libraries or the host's libm. */
#ifndef _MATH_H
#define _MATH_H

#include <sys/cdefs.h>

typedef float float_t;
typedef double double_t;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#ifndef INFINITY /* C23 has these two in <float.h> as well. */
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif

/* An error shows only in the result: a GPU has no exception flags, and errno is left alone. */
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.31830988618379067154
#define M_2_PI (M_1_PI * 2)
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

__BEGIN_DECLS
#define __T float
#define __MATH(result, name, parameters, arguments) result name##f parameters;
#include <bits/math.h>
#define __T double
#define __MATH(result, name, parameters, arguments) result name parameters;
#include <bits/math.h>
#define __T long double
#define __MATH(result, name, parameters, arguments) result name##l parameters;
#include <bits/math.h>
__END_DECLS

#ifndef __cplusplus
#define fpclassify(x) __builtin_fpclassify(0, 1, 4, 3, 2, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
#else
#include <bits/abs.h>

extern "C++" {
/* Makes an integer floating, and leaves a real as it is. Adding 0 would lose the sign of -0.0. */
template <class T> __typeof__(T() + 0.0F) __real_of(T x) { return x; }
template <class T> int fpclassify(T x) { return __builtin_fpclassify(0, 1, 4, 3, 2, __real_of(x)); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(__real_of(x)); }
template <class T> bool isinf(T x) { return __builtin_isinf(__real_of(x)); }
template <class T> bool isnan(T x) { return __builtin_isnan(__real_of(x)); }
template <class T> bool isnormal(T x) { return __builtin_isnormal(__real_of(x)); }
template <class T> bool signbit(T x) { return __builtin_signbit(__real_of(x)); }

/* Overloads for float and for long double. Each applies only if all its reals are of the type R,
 * since pow(1.0F, 2) works in double. */
#if __cplusplus >= 201103L
template <class R, class... T> struct __all_are {};
#define __ALL_ARE(...)                                  \
  template <class R> struct __all_are<R, __VA_ARGS__> { \
    typedef int type;                                   \
  }
__ALL_ARE(R);
__ALL_ARE(R, R);
__ALL_ARE(R, R, R);
__ALL_ARE(R, R *);
__ALL_ARE(R, int *);
__ALL_ARE(R, R, int *);
#define __OVERLOAD(R, name, function)                          \
  template <class... T, typename __all_are<R, T...>::type = 0> \
  auto name(T... x) -> decltype(function(x...)) {              \
    return function(x...);                                     \
  }
#define __T double
#define __MATH(result, name, parameters, arguments) \
  __OVERLOAD(float, name, name##f) __OVERLOAD(long double, name, name##l)
#include <bits/math.h>
#undef __OVERLOAD
#undef __ALL_ARE
#endif
}
#endif

#endif
