/* Comparing operands. Numbers compare exactly and by value, whatever their types: -1 < 1U, and
 * 2^53 + 1 is not 0x1p53. */
#ifndef GPUTIME_COMPARE_H
#define GPUTIME_COMPARE_H

#include <gputime/value.h>

/* A NaN is unordered against everything. */
enum gputime_order {
  GPUTIME_BELOW = 1,
  GPUTIME_SAME = 2,
  GPUTIME_ABOVE = 4,
  GPUTIME_UNORDERED = 8,
};
#define GPUTIME_ORDER(a, b) ((a) < (b) ? GPUTIME_BELOW : (a) == (b) ? GPUTIME_SAME : GPUTIME_ABOVE)

GPUTIME_INLINE bool gputime_is_true(gputime_value x) { return x.bits; }

GPUTIME_INLINE bool gputime_is_real(gputime_value x) {
  return x.kind == GPUTIME_KIND_FLOAT || x.kind == GPUTIME_KIND_DOUBLE;
}

GPUTIME_INLINE bool gputime_is_negative(gputime_value x) {
  if (x.kind == GPUTIME_KIND_FLOAT) return x.bits >> 31;
  return (x.kind == GPUTIME_KIND_SIGNED || x.kind == GPUTIME_KIND_DOUBLE) && x.bits >> 63;
}

/* An integer's absolute value, or a real's bits less its sign. Those order as its size does. */
GPUTIME_INLINE uint64_t gputime_size_of(gputime_value x) {
  if (gputime_is_real(x)) return x.bits & (x.kind == GPUTIME_KIND_FLOAT ? ~0U >> 1 : ~0ULL >> 1);
  return gputime_is_negative(x) ? 0 - x.bits : x.bits;
}

/* The size of an infinity of the same kind. Only NaNs are larger. */
GPUTIME_INLINE uint64_t gputime_infinite_size(gputime_value x) {
  return x.kind == GPUTIME_KIND_FLOAT ? 0x7f800000 : 0x7ffULL << 52;
}

GPUTIME_INLINE bool gputime_is_nan(gputime_value x) {
  return gputime_is_real(x) && gputime_size_of(x) > gputime_infinite_size(x);
}

GPUTIME_INLINE bool gputime_is_infinite(gputime_value x) {
  return gputime_is_real(x) && gputime_size_of(x) == gputime_infinite_size(x);
}

/* Numbers the reals of one kind in order, with both zeros as 0. */
GPUTIME_INLINE int64_t gputime_place_of(gputime_value x) {
  return gputime_is_negative(x) ? -(int64_t)gputime_size_of(x) : (int64_t)gputime_size_of(x);
}

/* sign * digits * 2^exponent, where the top bit of `digits` is set unless they are all 0. */
typedef struct gputime_term {
  uint64_t digits;
  int exponent, sign;
} gputime_term;

/* An infinity comes out as 2^1024, beyond every finite number. */
GPUTIME_INLINE gputime_term gputime_term_of(gputime_value x, int sign) {
  if (x.kind == GPUTIME_KIND_FLOAT) x = gputime_widened(x);
  gputime_term term = {gputime_size_of(x), 0, gputime_is_negative(x) ? -sign : sign};
  if (x.kind == GPUTIME_KIND_DOUBLE) {
    int field = (int)(term.digits >> 52);
    term.digits = (term.digits & ((1ULL << 52) - 1)) | (uint64_t)(field != 0) << 52;
    term.exponent = field + !field - 1075;
  }
  if (!term.digits) term.exponent = -9999, term.sign = 0;
  for (int shift = 32; shift; shift /= 2)
    if (!(term.digits >> (64 - shift))) term.digits <<= shift, term.exponent -= shift;
  return term;
}

/* A signed sum of a few 64-bit words. Not every compiler that we serve has a wider type. */
typedef struct gputime_sum {
  uint64_t low;
  int high;
} gputime_sum;

GPUTIME_INLINE void gputime_add_to(gputime_sum *sum, int sign, uint64_t word) {
  uint64_t low = sign < 0 ? sum->low - word : sum->low + word;
  sum->high += sign < 0 ? -(low > sum->low) : low < sum->low;
  sum->low = low;
}

GPUTIME_INLINE void gputime_larger_first(gputime_term *x, gputime_term *y) {
  gputime_term was = *x;
  if (was.exponent < y->exponent) *x = *y, *y = was;
}

/* The exact sign of a - b - c: -1, 0 or 1. None is a NaN. */
GPUTIME_OUTLINE int gputime_sign_of_excess(gputime_value a, gputime_value b, gputime_value c) {
  gputime_term x = gputime_term_of(a, 1), y = gputime_term_of(b, -1), z = gputime_term_of(c, -1);
  gputime_larger_first(&x, &y);
  gputime_larger_first(&y, &z);
  gputime_larger_first(&x, &y);
  if (x.exponent > y.exponent + 1) return x.sign; /* Each of the others is under half of it. */

  /* In units of y's last bit, x and y are whole. What z has below that unit decides only a tie. */
  int shift = y.exponent - z.exponent;
  uint64_t whole = shift < 64 ? z.digits >> shift : 0;
  gputime_sum sum = {0, 0};
  for (int i = y.exponent; i <= x.exponent; i++) gputime_add_to(&sum, x.sign, x.digits);
  gputime_add_to(&sum, y.sign, y.digits);
  gputime_add_to(&sum, z.sign, whole);
  if (sum.high || sum.low) return sum.high < 0 ? -1 : 1;
  return shift < 64 && whole << shift == z.digits ? 0 : z.sign;
}

GPUTIME_INLINE enum gputime_order gputime_order_of(gputime_value a, gputime_value b) {
  if (!gputime_is_real(a) && !gputime_is_real(b)) {
    if (a.kind == GPUTIME_KIND_SIGNED && b.kind == GPUTIME_KIND_SIGNED)
      return GPUTIME_ORDER((int64_t)a.bits, (int64_t)b.bits);
    return gputime_is_negative(a)   ? GPUTIME_BELOW
           : gputime_is_negative(b) ? GPUTIME_ABOVE
                                    : GPUTIME_ORDER(a.bits, b.bits);
  }
  if (gputime_is_nan(a) || gputime_is_nan(b)) return GPUTIME_UNORDERED;
  if (a.kind == b.kind) return GPUTIME_ORDER(gputime_place_of(a), gputime_place_of(b));
  int sign = gputime_sign_of_excess(a, b, gputime_value_as(GPUTIME_KIND_UNSIGNED, 0));
  return GPUTIME_ORDER(sign, 0);
}

/* Whether a number is 0 or of a middling size, and a double holds it exactly. No flag changes the
 * difference of two such numbers, and `real` is then its value. */
GPUTIME_INLINE bool gputime_is_ordinary(gputime_value x, double *real) {
  uint64_t size = gputime_size_of(x);
  if (x.kind == GPUTIME_KIND_DOUBLE) {
    __builtin_memcpy(real, &x.bits, sizeof *real);
    return !size || (size >> 52) - 64 < 1920;
  }
  if (x.kind == GPUTIME_KIND_FLOAT) {
    float narrow;
    uint32_t bits = (uint32_t)x.bits;
    __builtin_memcpy(&narrow, &bits, sizeof narrow);
    *real = (double)narrow;
    return !size || (size >> 23) - 1 < 254;
  }
  *real = (double)(int64_t)x.bits;
  return size < 1ULL << 52;
}

GPUTIME_OUTLINE bool gputime_exactly_near(gputime_value a, gputime_value b, gputime_value limit) {
  if (gputime_is_nan(a) || gputime_is_nan(b) || gputime_is_nan(limit)) return false;
  if (gputime_is_infinite(limit)) return !gputime_is_negative(limit);
  if ((gputime_is_infinite(a) || gputime_is_infinite(b)) && gputime_order_of(a, b) != GPUTIME_SAME)
    return false;
  return gputime_sign_of_excess(a, b, limit) <= 0 && gputime_sign_of_excess(b, a, limit) <= 0;
}

/* Whether |a - b| <= limit. Rounding keeps order, so a rounded distance that is strictly below the
 * limit settles it at once. */
GPUTIME_INLINE bool gputime_near(gputime_value a, gputime_value b, gputime_value limit) {
  double x, y, most;
  return (gputime_is_ordinary(a, &x) && gputime_is_ordinary(b, &y) &&
          gputime_is_ordinary(limit, &most) && x - y < most && y - x < most) ||
         gputime_exactly_near(a, b, limit);
}

/* Within four units in the last place, as googletest has it. Both are floats, or both doubles. */
GPUTIME_INLINE bool gputime_almost_equal(gputime_value a, gputime_value b) {
  return !gputime_is_nan(a) && !gputime_is_nan(b) &&
         (uint64_t)gputime_place_of(a) - (uint64_t)gputime_place_of(b) + 4 <= 8;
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
