/* The operands of assertions. Each is kept as its kind and its bits: no floating-point instruction
 * touches it, since the user's flags may let those ignore NaNs or flush tiny numbers to zero. */
#ifndef GPUTIME_VALUE_H
#define GPUTIME_VALUE_H

#include <gputime/abi/test.h>
#include <gputime/thread.h>

GPUTIME_INLINE gputime_value gputime_value_as(enum gputime_kind kind, uint64_t bits) {
  gputime_value value = {kind, bits};
  return value;
}

/* Makes the compiler forget that a word came from a real number, and so all that it assumed. */
GPUTIME_INLINE uint64_t gputime_opaque(uint32_t word) {
  __asm__("" : "+" GPUTIME_ARCH_REGISTER(word));
  return word;
}

GPUTIME_INLINE gputime_value gputime_real_at(enum gputime_kind kind, const void *real) {
  uint32_t words[2] = {0, 0};
  bool wide = kind == GPUTIME_KIND_DOUBLE;
  wide ? __builtin_memcpy(words, real, 8) : __builtin_memcpy(words, real, 4);
  return gputime_value_as(kind,
                          gputime_opaque(words[0]) | (wide ? gputime_opaque(words[1]) << 32 : 0));
}

#ifdef __cplusplus
#define GPUTIME_OVERLOAD GPUTIME_INLINE
template <class T, bool = __is_enum(T)> struct gputime_integer {
  typedef T type;
};
template <class T> struct gputime_integer<T, true> {
  typedef __underlying_type(T) type;
};

template <class T> GPUTIME_OVERLOAD gputime_value gputime_value_of(T *x) {
  return gputime_value_as(GPUTIME_KIND_POINTER, (uintptr_t)x);
}
template <class T> GPUTIME_OVERLOAD gputime_value gputime_value_of(T x) {
  typedef typename gputime_integer<T>::type integer;
  static_assert(!__is_class(T) && sizeof(T) <= 8 && sizeof(integer() & integer()),
                "assertions take integers, float, double, enums and pointers");
  return gputime_value_as((integer)-1 < (integer)1 ? GPUTIME_KIND_SIGNED : GPUTIME_KIND_UNSIGNED,
                          (uint64_t)(integer)x);
}
#else
#define GPUTIME_OVERLOAD GPUTIME_INLINE __attribute__((__overloadable__))
#endif

#define GPUTIME_VALUE_OF(type, kind, bits)                  \
  GPUTIME_OVERLOAD gputime_value gputime_value_of(type x) { \
    (void)x;                                                \
    return gputime_value_as(GPUTIME_KIND_##kind, bits);     \
  }

GPUTIME_OVERLOAD gputime_value gputime_value_of(float x) {
  return gputime_real_at(GPUTIME_KIND_FLOAT, &x);
}
GPUTIME_OVERLOAD gputime_value gputime_value_of(double x) {
  return gputime_real_at(GPUTIME_KIND_DOUBLE, &x);
}
#ifdef __cplusplus
GPUTIME_VALUE_OF(bool, BOOL, x)
GPUTIME_VALUE_OF(decltype(nullptr), POINTER, 0)
#define GPUTIME_OPERAND gputime_value_of
#else
GPUTIME_VALUE_OF(int, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(long, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(long long, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(unsigned, UNSIGNED, x)
GPUTIME_VALUE_OF(unsigned long, UNSIGNED, x)
GPUTIME_VALUE_OF(unsigned long long, UNSIGNED, x)
GPUTIME_VALUE_OF(const volatile void *, POINTER, (uintptr_t)x)

/* An overload for bool would draw in function pointers and complex numbers. So pointers are cast,
 * and a bool is told from an int afterwards. */
#define GPUTIME_IF_POINTER(x, then, otherwise) \
  __builtin_choose_expr(__builtin_classify_type(x) == __builtin_classify_type(""), then, otherwise)
#define GPUTIME_OPERAND(x)                                                             \
  gputime_value_marked(gputime_value_of(GPUTIME_IF_POINTER(                            \
                           x, (void *)(uintptr_t)GPUTIME_IF_POINTER(x, (x), 0), (x))), \
                       _Generic((x), bool: true, default: false))

GPUTIME_INLINE gputime_value gputime_value_marked(gputime_value x, bool is_bool) {
  return is_bool ? gputime_value_as(GPUTIME_KIND_BOOL, x.bits) : x;
}
#endif

/* The double that equals a float. */
GPUTIME_INLINE gputime_value gputime_widened(gputime_value x) {
  uint64_t size = x.bits & 0x7fffffff, exponent_bias = 1023 - 127;
  if (size >= 0x7f800000) exponent_bias = 2047 - 255; /* An infinity or a NaN. */
  if (!size) exponent_bias = 0;
  for (; size && size < 0x800000; size <<= 1) exponent_bias--; /* A denormal. */
  return gputime_value_as(GPUTIME_KIND_DOUBLE,
                          x.bits >> 31 << 63 | ((size << 29) + (exponent_bias << 52)));
}

/* An operand of FLOAT_EQ, and one of DOUBLE_EQ. */
#define GPUTIME_AS_FLOAT(x) gputime_value_of((float)(x))
#ifdef __cplusplus
template <class T> GPUTIME_INLINE gputime_value gputime_as_double(T x) {
  return gputime_value_of((double)x);
}
GPUTIME_INLINE gputime_value gputime_as_double(float x) {
  return gputime_widened(gputime_value_of(x));
}
#define GPUTIME_AS_DOUBLE gputime_as_double
#else
#define GPUTIME_AS_DOUBLE(x) \
  _Generic((x), float: gputime_widened(GPUTIME_AS_FLOAT(x)), default: gputime_value_of((double)(x)))
#endif

GPUTIME_INLINE gputime_value gputime_string_value(const char *text) {
  return gputime_value_as(GPUTIME_KIND_STRING, (uintptr_t)text);
}

#endif
