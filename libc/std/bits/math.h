/* The functions of <math.h>, for the floating type __T. Whoever includes this defines that and
 * __MATH(result, name, parameters, arguments). No include guard: it is read once for each type. */
#define __MATH_1(name) __MATH(__T, name, (__T __x), (__x))
#define __MATH_2(name) __MATH(__T, name, (__T __x, __T __y), (__x, __y))

/* clang-format off */
__MATH_1(acos) __MATH_1(acosh) __MATH_1(asin) __MATH_1(asinh) __MATH_1(atan) __MATH_1(atanh)
__MATH_1(cbrt) __MATH_1(ceil) __MATH_1(cos) __MATH_1(cosh) __MATH_1(erf) __MATH_1(erfc)
__MATH_1(exp) __MATH_1(exp2) __MATH_1(exp10) __MATH_1(expm1) __MATH_1(fabs) __MATH_1(floor)
__MATH_1(lgamma) __MATH_1(log) __MATH_1(log10) __MATH_1(log1p) __MATH_1(log2) __MATH_1(logb)
__MATH_1(nearbyint) __MATH_1(rint) __MATH_1(round) __MATH_1(sin) __MATH_1(sinh)
__MATH_1(tan) __MATH_1(tanh) __MATH_1(tgamma) __MATH_1(trunc)
__MATH_2(atan2) __MATH_2(copysign) __MATH_2(fdim) __MATH_2(fmax) __MATH_2(fmin) __MATH_2(fmod)
__MATH_2(hypot) __MATH_2(nextafter) __MATH_2(pow) __MATH_2(remainder)
__MATH(__T, fma, (__T __x, __T __y, __T __z), (__x, __y, __z))
__MATH(__T, ldexp, (__T __x, int __n), (__x, __n))
__MATH(__T, scalbn, (__T __x, int __n), (__x, __n))
__MATH(int, ilogb, (__T __x), (__x))
#ifndef __MATH_ONLY_PLAIN /* The vendors' libraries have the rest in other forms. */
__MATH_1(sqrt)
__MATH(long, lrint, (__T __x), (__x))
__MATH(long, lround, (__T __x), (__x))
__MATH(long long, llrint, (__T __x), (__x))
__MATH(long long, llround, (__T __x), (__x))
__MATH(__T, frexp, (__T __x, int *__n), (__x, __n))
__MATH(__T, modf, (__T __x, __T *__y), (__x, __y))
__MATH(__T, remquo, (__T __x, __T __y, int *__n), (__x, __y, __n))
__MATH(void, sincos, (__T __x, __T *__y, __T *__z), (__x, __y, __z))
#endif
/* clang-format on */

#undef __MATH_1
#undef __MATH_2
#undef __MATH
#undef __T
