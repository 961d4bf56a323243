/* The operands of assertions. Numbers compare by value, whatever their types: -1 < 1U. */
#ifndef GPUTIME_VALUE_H
#define GPUTIME_VALUE_H

#include <gputime/abi/launch.h>
#include <gputime/abi/test.h>
#include <gputime/detail/arch.h>

GPUTIME_INLINE gputime_value gputime_value_as(enum gputime_kind kind, uint64_t bits) {
  gputime_value value = {kind, bits};
  return value;
}

GPUTIME_INLINE uint64_t gputime_bits_of(double real) {
  gputime_pun pun = {real};
  return pun.bits;
}

#ifdef __cplusplus
#define GPUTIME_OVERLOAD GPUTIME_INLINE
template <class T> GPUTIME_OVERLOAD gputime_value gputime_value_of(T *x) {
  return gputime_value_as(GPUTIME_KIND_POINTER, (uintptr_t)x);
}
template <class T> GPUTIME_OVERLOAD gputime_value gputime_value_of(T x) {
  static_assert(!__is_class(T) && sizeof(T) <= 8, "assertions take numbers, enums and pointers");
  bool is_signed = __is_enum(T) || (T)-1 < (T)1;
  return gputime_value_as(is_signed ? GPUTIME_KIND_SIGNED : GPUTIME_KIND_UNSIGNED, (uint64_t)x);
}
#else
#define GPUTIME_OVERLOAD GPUTIME_INLINE __attribute__((overloadable))
#endif

#define GPUTIME_VALUE_OF(type, kind, bits)                  \
  GPUTIME_OVERLOAD gputime_value gputime_value_of(type x) { \
    (void)x;                                                \
    return gputime_value_as(GPUTIME_KIND_##kind, bits);     \
  }

GPUTIME_VALUE_OF(float, FLOAT, gputime_bits_of(x))
GPUTIME_VALUE_OF(double, DOUBLE, gputime_bits_of(x))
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

GPUTIME_INLINE bool gputime_is_real(gputime_value value) {
  return value.kind == GPUTIME_KIND_FLOAT || value.kind == GPUTIME_KIND_DOUBLE;
}

GPUTIME_INLINE bool gputime_is_negative(gputime_value value) {
  return value.kind == GPUTIME_KIND_SIGNED && (int64_t)value.bits < 0;
}

GPUTIME_INLINE double gputime_real_of(gputime_value value) {
  gputime_pun pun;
  pun.bits = value.bits;
  if (gputime_is_real(value)) return pun.real;
  return gputime_is_negative(value) ? (double)(int64_t)value.bits : (double)value.bits;
}

GPUTIME_INLINE bool gputime_below(gputime_value a, gputime_value b) {
  if (gputime_is_real(a) || gputime_is_real(b)) return gputime_real_of(a) < gputime_real_of(b);
  return gputime_is_negative(a) == gputime_is_negative(b) ? a.bits < b.bits
                                                          : gputime_is_negative(a);
}

GPUTIME_INLINE bool gputime_equal(gputime_value a, gputime_value b) {
  if (gputime_is_real(a) || gputime_is_real(b)) return gputime_real_of(a) == gputime_real_of(b);
  return gputime_is_negative(a) == gputime_is_negative(b) && a.bits == b.bits;
}

GPUTIME_INLINE bool gputime_near(gputime_value a, gputime_value b, gputime_value limit) {
  if (gputime_equal(a, b)) return true;
  if (gputime_is_real(a) || gputime_is_real(b)) {
    double distance = gputime_real_of(a) - gputime_real_of(b);
    return distance <= gputime_real_of(limit) && -distance <= gputime_real_of(limit);
  }
  /* A double would lose the nanoseconds of a time of day. */
  uint64_t distance = gputime_below(a, b) ? b.bits - a.bits : a.bits - b.bits;
  return (double)distance <= gputime_real_of(limit);
}

/* Within four units in the last place, as googletest has it. Both are floats, or both doubles. */
GPUTIME_INLINE bool gputime_almost_equal(gputime_value a, gputime_value b) {
  if (!gputime_equal(a, a) || !gputime_equal(b, b)) return false; /* NaN */
  int64_t places[2];
  for (int i = 0; i < 2; i++) {
    gputime_value x = i ? b : a;
    union {
      float real;
      uint32_t bits;
    } narrow = {(float)gputime_real_of(x)};
    uint64_t size = x.kind == GPUTIME_KIND_FLOAT ? narrow.bits & 0x7fffffff : x.bits << 1 >> 1;
    places[i] = x.bits >> 63 ? -(int64_t)size : (int64_t)size;
  }
  return (uint64_t)places[0] - (uint64_t)places[1] + 4 <= 8;
}

GPUTIME_INLINE gputime_value gputime_string_value(const char *text) {
  return gputime_value_as(GPUTIME_KIND_STRING, (uintptr_t)text);
}

GPUTIME_INLINE char gputime_folded(char c, bool fold_case) {
  return (char)(fold_case && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

GPUTIME_OUTLINE bool gputime_same_string(gputime_value a, gputime_value b, bool fold_case) {
  const char *x = (const char *)a.bits, *y = (const char *)b.bits;
  if (!x || !y) return x == y;
  for (; gputime_folded(*x, fold_case) == gputime_folded(*y, fold_case); x++, y++)
    if (!*x) return true;
  return false;
}

#endif
