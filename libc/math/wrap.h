/* Gives a vendor's functions their standard names. The file that includes this defines FLOAT(name)
 * and DOUBLE(name) as the vendor's names, and REST(T, f, VENDOR) as the functions that differ in
 * form. The build links the vendor's bitcode into that file. All are weak, so that a program may
 * define one and still call the others. */
#ifndef GPUTIME_MATH_WRAP_H
#define GPUTIME_MATH_WRAP_H

#include <math.h>

/* Declares the vendor's function, and defines `name` to call it. */
#define WRAP(result, name, vendor, parameters, arguments) \
  result vendor parameters;                               \
  [[gnu::weak]] result name parameters { return vendor arguments; }

#define __MATH_ONLY_PLAIN
#define __T float
#define __MATH(result, name, ...) WRAP(result, name##f, FLOAT(name), __VA_ARGS__)
#include <bits/math.h>
#define __T double
#define __MATH(result, name, ...) WRAP(result, name, DOUBLE(name), __VA_ARGS__)
#include <bits/math.h>
#undef __MATH_ONLY_PLAIN

/* sqrt is one exact instruction, or a few. The vendors' own sqrtf is an approximation. */
#define COMMON(T, f)                                                       \
  [[gnu::weak]] T sqrt##f(T x) { return __builtin_sqrt##f(x); }            \
  [[gnu::weak]] long lrint##f(T x) { return (long)rint##f(x); }            \
  [[gnu::weak]] long lround##f(T x) { return (long)round##f(x); }          \
  [[gnu::weak]] long long llrint##f(T x) { return (long long)rint##f(x); } \
  [[gnu::weak]] long long llround##f(T x) { return (long long)round##f(x); }

COMMON(float, f)
COMMON(double, )
REST(float, f, FLOAT)
REST(double, , DOUBLE)

/* On a GPU, long double is double. */
#pragma clang diagnostic ignored "-Wincompatible-pointer-types"
#define __T long double
#define __MATH(result, name, parameters, arguments) \
  [[gnu::weak]] result name##l parameters { return name arguments; }
#include <bits/math.h>

/* Clang carries __muldc3 and its kin, which complex arithmetic calls, for OpenMP on GPUs. */
#include <__clang_cuda_complex_builtins.h>

#endif
