/* The operands of assertions. Each is kept as its kind and its bits: no floating-point instruction
 * touches it, since the user's flags may let those ignore NaNs or flush tiny numbers to zero. */
#ifndef GPUTIME_VALUE_H
#define GPUTIME_VALUE_H

#include <gputime/abi/failure.h>
#include <gputime/thread.h>

/* From sm_90 on, these are the targets that have setmaxnreg. */
#if defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FAMILY_SPECIFIC__) || \
    defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define GPUTIME_HAS_SETMAXNREG 1
#endif

/* Code that checks seldom reach. After setmaxnreg, ptxas cannot find the registers for a call, so
 * it is inline wherever that may be used. `gputime cc` looks whether it is. */
#if defined(GPUTIME_NO_CALLS) || (defined(GPUTIME_HAS_SETMAXNREG) && !defined(GPUTIME_FOR_RUNNER))
#define GPUTIME_RARE GPUTIME_INLINE
#else
#define GPUTIME_RARE GPUTIME_OUTLINE
#endif

/* Small enough to inline once the kinds are known. To force that would paste the code for every
 * kind into each check, which doubles the time to compile. */
#define GPUTIME_HELPER static inline GPUTIME_DEVICE __attribute__((__unused__))

GPUTIME_HELPER gputime_value gputime_value_as(enum gputime_kind kind, uint64_t bits) {
  gputime_value value = {kind, bits, 0};
  return value;
}

/* Makes the compiler forget that a word came from a real number, and so all that it assumed. */
GPUTIME_HELPER uint64_t gputime_opaque(uint32_t word) {
  __asm__("" : "+" GPUTIME_ARCH_REGISTER(word));
  return word;
}

GPUTIME_HELPER gputime_value gputime_real_at(enum gputime_kind kind, const void *real) {
  uint32_t words[2] = {0, 0};
  bool wide = kind == GPUTIME_KIND_DOUBLE;
  wide ? __builtin_memcpy(words, real, 8) : __builtin_memcpy(words, real, 4);
  return gputime_value_as(kind,
                          gputime_opaque(words[0]) | (wide ? gputime_opaque(words[1]) << 32 : 0));
}

/* The float that equals a 16-bit real: an IEEE half, or else a bfloat16. */
GPUTIME_HELPER gputime_value gputime_short_real_at(bool is_half, const void *real) {
  unsigned short bits;
  __builtin_memcpy(&bits, real, sizeof bits);
  uint32_t word = (uint32_t)gputime_opaque(bits), size = word & 0x7fff, exponent_bias = 127 - 15;
  if (!is_half) return gputime_value_as(GPUTIME_KIND_FLOAT, word << 16);
  if (size >= 0x7c00) exponent_bias = 255 - 31; /* An infinity or a NaN. */
  if (!size) exponent_bias = 0;
  for (; size && size < 0x400; size <<= 1) exponent_bias--; /* A denormal. */
  return gputime_value_as(GPUTIME_KIND_FLOAT,
                          word >> 15 << 31 | ((size << 13) + (exponent_bias << 23)));
}

GPUTIME_HELPER gputime_value gputime_wide_value(bool is_signed, uint64_t low, uint64_t high) {
  gputime_value value = {is_signed ? GPUTIME_KIND_WIDE_SIGNED : GPUTIME_KIND_WIDE_UNSIGNED, low,
                         high};
  return value;
}

#ifdef __cplusplus
#define GPUTIME_OVERLOAD GPUTIME_HELPER
#else
#define GPUTIME_OVERLOAD GPUTIME_HELPER __attribute__((__overloadable__))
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
#if defined(__clang__) && !defined(__CUDACC__) && !defined(__HIP__)
GPUTIME_OVERLOAD gputime_value gputime_value_of(_Float16 x) {
  return gputime_short_real_at(true, &x);
}
GPUTIME_OVERLOAD gputime_value gputime_value_of(__bf16 x) {
  return gputime_short_real_at(false, &x);
}
#endif

#ifdef __cplusplus
GPUTIME_VALUE_OF(bool, BOOL, x)
GPUTIME_VALUE_OF(decltype(nullptr), POINTER, 0)

template <class T> GPUTIME_INLINE gputime_value gputime_value_of(T *x) {
  return gputime_value_as(GPUTIME_KIND_POINTER, (uint64_t)x);
}

/* These two are read as bits, since builds such as PyTorch's turn their conversions off. */
struct __half;
struct __nv_bfloat16;
template <class T> struct gputime_real_format {
  static constexpr bool is_half = false, is_bfloat = false;
};
template <> struct gputime_real_format<__half> {
  static constexpr bool is_half = true, is_bfloat = false;
};
template <> struct gputime_real_format<__nv_bfloat16> {
  static constexpr bool is_half = false, is_bfloat = true;
};

template <class T> GPUTIME_INLINE gputime_value gputime_value_of(T x) {
  if constexpr (__is_enum(T)) {
    return gputime_value_of((__underlying_type(T))x);
  } else if constexpr (gputime_real_format<T>::is_half || gputime_real_format<T>::is_bfloat) {
    return gputime_short_real_at(gputime_real_format<T>::is_half, &x);
  } else if constexpr (__is_empty(T)) { /* Such as std::integral_constant, or HIP's threadIdx.x. */
    return gputime_value_of(x + 0);
  } else if constexpr (__is_class(T)) { /* A float holds any real of 8 or 16 bits. */
    static_assert(sizeof(T) <= 2, "checks take numbers, enums and pointers; use EXPECT_TRUE");
    return gputime_value_of(static_cast<float>(x));
  } else if constexpr (sizeof(T) <= 2 && (T)0.5 != 0) { /* HIP's _Float16. */
    return gputime_value_of(static_cast<float>(x));
  } else if constexpr (sizeof(T) > 8) {
    return gputime_wide_value((T)-1 < (T)1, (uint64_t)x, (uint64_t)(x >> 64));
  } else {
    return gputime_value_as((T)-1 < (T)1 ? GPUTIME_KIND_SIGNED : GPUTIME_KIND_UNSIGNED,
                            (uint64_t)x);
  }
}
#define GPUTIME_OPERAND gputime_value_of
#else
GPUTIME_VALUE_OF(int, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(long, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(long long, SIGNED, (uint64_t)x)
GPUTIME_VALUE_OF(unsigned, UNSIGNED, x)
GPUTIME_VALUE_OF(unsigned long, UNSIGNED, x)
GPUTIME_VALUE_OF(unsigned long long, UNSIGNED, x)
GPUTIME_VALUE_OF(const volatile void *, POINTER, (uintptr_t)x)

GPUTIME_OVERLOAD gputime_value gputime_value_of(__int128 x) {
  return gputime_wide_value(true, (uint64_t)x, (uint64_t)(x >> 64));
}
GPUTIME_OVERLOAD gputime_value gputime_value_of(unsigned __int128 x) {
  return gputime_wide_value(false, (uint64_t)x, (uint64_t)(x >> 64));
}

/* An overload for bool would draw in function pointers and complex numbers. So pointers are cast,
 * and a bool is told from an int afterwards. */
#define GPUTIME_IF_POINTER(x, then, otherwise) \
  __builtin_choose_expr(__builtin_classify_type(x) == __builtin_classify_type(""), then, otherwise)
#define GPUTIME_OPERAND(x)                                                             \
  gputime_value_marked(gputime_value_of(GPUTIME_IF_POINTER(                            \
                           x, (void *)(uintptr_t)GPUTIME_IF_POINTER(x, (x), 0), (x))), \
                       _Generic((x), bool: true, default: false))

GPUTIME_HELPER gputime_value gputime_value_marked(gputime_value x, bool is_bool) {
  return is_bool ? gputime_value_as(GPUTIME_KIND_BOOL, x.bits) : x;
}
#endif

/* The double that equals a float. */
GPUTIME_HELPER gputime_value gputime_widened(gputime_value x) {
  uint64_t size = x.bits & 0x7fffffff, exponent_bias = 1023 - 127;
  if (size >= 0x7f800000) exponent_bias = 2047 - 255; /* An infinity or a NaN. */
  if (!size) exponent_bias = 0;
  for (; size && size < 0x800000; size <<= 1) exponent_bias--; /* A denormal. */
  return gputime_value_as(GPUTIME_KIND_DOUBLE,
                          x.bits >> 31 << 63 | ((size << 29) + (exponent_bias << 52)));
}

/* The nearest double, or for a wide integer one next to that. */
GPUTIME_HELPER double gputime_real_of(gputime_value x) {
  if (x.kind == GPUTIME_KIND_SIGNED) return (double)(int64_t)x.bits;
  if (x.kind == GPUTIME_KIND_WIDE_SIGNED && x.high >> 63)
    return -((double)~x.high * 0x1p64 + (double)~x.bits + 1);
  if (x.kind == GPUTIME_KIND_FLOAT) x = gputime_widened(x);
  if (x.kind != GPUTIME_KIND_DOUBLE) return (double)x.high * 0x1p64 + (double)x.bits;
  double real;
  __builtin_memcpy(&real, &x.bits, sizeof real);
  return real;
}

/* An operand of FLOAT_EQ, and one of DOUBLE_EQ. */
GPUTIME_HELPER gputime_value gputime_as_float(gputime_value x) {
  return x.kind == GPUTIME_KIND_FLOAT ? x : gputime_value_of((float)gputime_real_of(x));
}

GPUTIME_HELPER gputime_value gputime_as_double(gputime_value x) {
  return x.kind == GPUTIME_KIND_DOUBLE  ? x
         : x.kind == GPUTIME_KIND_FLOAT ? gputime_widened(x)
                                        : gputime_value_of(gputime_real_of(x));
}

GPUTIME_HELPER gputime_value gputime_string_value(const char *text) {
  return gputime_value_as(GPUTIME_KIND_STRING, (uint64_t)text);
}

#endif
