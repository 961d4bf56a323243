/* Comparing operands. Numbers compare exactly and by value, whatever their types: -1 < 1U, and
 * 2^53 + 1 is not 0x1p53. */
#ifndef GPUTIME_COMPARE_H
#define GPUTIME_COMPARE_H

#include <gputime/detail/value.h>

/* A NaN is unordered against everything. */
enum gputime_order {
  GPUTIME_BELOW = 1,
  GPUTIME_SAME = 2,
  GPUTIME_ABOVE = 4,
  GPUTIME_UNORDERED = 8,
};
#define GPUTIME_ORDER(a, b) ((a) < (b) ? GPUTIME_BELOW : (a) == (b) ? GPUTIME_SAME : GPUTIME_ABOVE)

GPUTIME_HELPER bool gputime_is_real(gputime_value x) {
  return x.kind == GPUTIME_KIND_FLOAT || x.kind == GPUTIME_KIND_DOUBLE;
}

GPUTIME_HELPER bool gputime_is_negative(gputime_value x) {
  if (x.kind == GPUTIME_KIND_FLOAT) return x.bits >> 31;
  if (x.kind == GPUTIME_KIND_WIDE_SIGNED) return x.high >> 63;
  return (x.kind == GPUTIME_KIND_SIGNED || x.kind == GPUTIME_KIND_DOUBLE) && x.bits >> 63;
}

/* The low word of an integer's absolute value, or a real's bits less its sign. Those order as its
 * size does. */
GPUTIME_HELPER uint64_t gputime_size_of(gputime_value x) {
  if (gputime_is_real(x)) return x.bits & (x.kind == GPUTIME_KIND_FLOAT ? ~0U >> 1 : ~0ULL >> 1);
  return gputime_is_negative(x) ? 0 - x.bits : x.bits;
}

/* The size of an infinity of the same kind. Only NaNs are larger. */
GPUTIME_HELPER uint64_t gputime_infinite_size(gputime_value x) {
  return x.kind == GPUTIME_KIND_FLOAT ? 0x7f800000 : 0x7ffULL << 52;
}

GPUTIME_HELPER bool gputime_is_nan(gputime_value x) {
  return gputime_is_real(x) && gputime_size_of(x) > gputime_infinite_size(x);
}

GPUTIME_HELPER bool gputime_is_infinite(gputime_value x) {
  return gputime_is_real(x) && gputime_size_of(x) == gputime_infinite_size(x);
}

/* Numbers the reals of one kind in order, with both zeros as 0. */
GPUTIME_HELPER int64_t gputime_place_of(gputime_value x) {
  return gputime_is_negative(x) ? -(int64_t)gputime_size_of(x) : (int64_t)gputime_size_of(x);
}

/* sign * (high * 2^64 + low) * 2^exponent */
typedef struct gputime_term {
  uint64_t low, high;
  int exponent, sign;
} gputime_term;

/* An infinity comes out as 2^1024, beyond every finite number. */
GPUTIME_HELPER gputime_term gputime_term_of(gputime_value x) {
  if (x.kind == GPUTIME_KIND_FLOAT) x = gputime_widened(x);
  gputime_term term = {gputime_size_of(x), x.high, 0, gputime_is_negative(x) ? -1 : 1};
  if (gputime_is_wide(x) && term.sign < 0) term.high = ~x.high + !x.bits;
  if (x.kind == GPUTIME_KIND_DOUBLE && term.low) {
    int field = (int)(term.low >> 52);
    term.low = (term.low & ((1ULL << 52) - 1)) | (uint64_t)(field != 0) << 52;
    term.exponent = field + !field - 1075;
  }
  return term;
}

/* The 32 bits of a term that start at the one worth 2^place, with its sign. */
GPUTIME_HELPER int64_t gputime_digit_of(gputime_term x, int place) {
  int shift = place - x.exponent;
  if (shift <= -32 || shift >= 128) return 0;
  uint64_t bits = shift <= 0   ? x.low << -shift
                  : shift < 64 ? x.low >> shift | x.high << (64 - shift)
                               : x.high >> (shift - 64);
  return x.sign * (int64_t)(uint32_t)bits;
}

/* The exact sign of a - b - c, by long subtraction: -1, 0 or 1. None is a NaN. */
GPUTIME_RARE int gputime_sign_of_excess(gputime_value a, gputime_value b, gputime_value c) {
  gputime_term x = gputime_term_of(a), y = gputime_term_of(b), z = gputime_term_of(c);
  int place = x.exponent < y.exponent ? x.exponent : y.exponent;
  if (z.exponent < place) place = z.exponent;
  int64_t carry = 0;
  uint32_t digits = 0;
  for (; place < x.exponent + 128 || place < y.exponent + 128 || place < z.exponent + 128;
       place += 32) {
    carry += gputime_digit_of(x, place) - gputime_digit_of(y, place) - gputime_digit_of(z, place);
    digits |= (uint32_t)carry;
    carry >>= 32;
  }
  return carry < 0 ? -1 : carry || digits;
}

/* Whether a number is 0 or of a middling size, and a double holds it exactly. No flag changes the
 * difference of two such numbers, and `real` is then its value. */
GPUTIME_HELPER bool gputime_is_ordinary(gputime_value x, double *real) {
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
  return size < 1ULL << 52 && !gputime_is_wide(x);
}

GPUTIME_HELPER enum gputime_order gputime_order_of(gputime_value a, gputime_value b) {
  if (!gputime_is_real(a) && !gputime_is_real(b) && !gputime_is_wide(a) && !gputime_is_wide(b)) {
    if (a.kind == GPUTIME_KIND_SIGNED && b.kind == GPUTIME_KIND_SIGNED)
      return GPUTIME_ORDER((int64_t)a.bits, (int64_t)b.bits);
    return gputime_is_negative(a)   ? GPUTIME_BELOW
           : gputime_is_negative(b) ? GPUTIME_ABOVE
                                    : GPUTIME_ORDER(a.bits, b.bits);
  }
  double x, y;
  if (a.kind != b.kind && gputime_is_ordinary(a, &x) && gputime_is_ordinary(b, &y))
    return GPUTIME_ORDER(x, y);
  if (gputime_is_nan(a) || gputime_is_nan(b)) return GPUTIME_UNORDERED;
  if (a.kind == b.kind && gputime_is_real(a))
    return GPUTIME_ORDER(gputime_place_of(a), gputime_place_of(b));
  int sign = gputime_sign_of_excess(a, b, gputime_value_as(GPUTIME_KIND_UNSIGNED, 0));
  return GPUTIME_ORDER(sign, 0);
}

/* Whether a and b stand in one of the `orders`. No flag changes what a PTX instruction does once it
 * is written out, so there two floats need only that one. */
GPUTIME_HELPER bool gputime_is_in_order(gputime_value a, gputime_value b, unsigned orders) {
#if defined(__NVPTX__) || defined(__CUDA_ARCH__)
#define GPUTIME_PTX_COMPARE(wanted, name)                                        \
  if (orders == (wanted))                                                        \
  __asm__("{ .reg .pred p; setp." name ".f32 p, %1, %2; selp.u32 %0, 1, 0, p; }" \
          : "=r"(holds)                                                          \
          : "r"((uint32_t)a.bits), "r"((uint32_t)b.bits))
  if (a.kind == GPUTIME_KIND_FLOAT && b.kind == GPUTIME_KIND_FLOAT) {
    uint32_t holds = 0;
    GPUTIME_PTX_COMPARE(GPUTIME_SAME, "eq");
    GPUTIME_PTX_COMPARE(GPUTIME_BELOW, "lt");
    GPUTIME_PTX_COMPARE(GPUTIME_ABOVE, "gt");
    GPUTIME_PTX_COMPARE(GPUTIME_BELOW | GPUTIME_SAME, "le");
    GPUTIME_PTX_COMPARE(GPUTIME_ABOVE | GPUTIME_SAME, "ge");
    GPUTIME_PTX_COMPARE(GPUTIME_BELOW | GPUTIME_ABOVE | GPUTIME_UNORDERED, "neu");
    return holds;
  }
#endif
  return gputime_order_of(a, b) & orders;
}

GPUTIME_RARE bool gputime_exactly_near(gputime_value a, gputime_value b, gputime_value limit) {
  if (gputime_is_nan(a) || gputime_is_nan(b) || gputime_is_nan(limit)) return false;
  if (gputime_is_infinite(limit)) return !gputime_is_negative(limit);
  if ((gputime_is_infinite(a) || gputime_is_infinite(b)) && gputime_order_of(a, b) != GPUTIME_SAME)
    return false;
  return gputime_sign_of_excess(a, b, limit) <= 0 && gputime_sign_of_excess(b, a, limit) <= 0;
}

/* Whether |a - b| <= limit. Rounding keeps order, so a rounded distance that is strictly below the
 * limit settles it at once. */
GPUTIME_HELPER bool gputime_near(gputime_value a, gputime_value b, gputime_value limit) {
  double x, y, most;
  return (gputime_is_ordinary(a, &x) && gputime_is_ordinary(b, &y) &&
          gputime_is_ordinary(limit, &most) && x - y < most && y - x < most) ||
         gputime_exactly_near(a, b, limit);
}

/* Within four units in the last place, as googletest has it. Both are floats, or both doubles. */
GPUTIME_HELPER bool gputime_almost_equal(gputime_value a, gputime_value b) {
  return !gputime_is_nan(a) && !gputime_is_nan(b) &&
         (uint64_t)gputime_place_of(a) - (uint64_t)gputime_place_of(b) + 4 <= 8;
}

/* What ALLCLOSE has found so far. */
typedef struct gputime_misses {
  uint64_t count, seen;
  uint64_t index, distance; /* Of the worst. The distance is a double's bits, so a NaN is worst. */
  gputime_value a, b, limit;
} gputime_misses;

/* Takes in the next pair. As in NumPy, it is close if |a - b| <= atol + rtol * |b|; a NaN is close
 * to nothing, and an infinity only to itself. */
GPUTIME_HELPER void gputime_add_pair(gputime_misses *misses, gputime_value a, gputime_value b,
                                     double rtol, double atol) {
  uint64_t index = misses->seen++;
  double y = gputime_real_of(b);
  bool is_infinite = gputime_is_infinite(a) || gputime_is_infinite(b);
  gputime_value limit = gputime_value_of(is_infinite ? 0 : atol + rtol * (y < 0 ? -y : y));
  if (GPUTIME_LIKELY(gputime_near(a, b, limit))) return;
  uint64_t distance = gputime_is_nan(a) || gputime_is_nan(b)
                          ? GPUTIME_UNKNOWN
                          : gputime_size_of(gputime_value_of(gputime_real_of(a) - y));
  if (misses->count++ && distance <= misses->distance) return;
  misses->index = index, misses->distance = distance;
  misses->a = a, misses->b = b, misses->limit = limit;
}

GPUTIME_HELPER char gputime_folded(char c, bool fold_case) {
  return (char)(fold_case && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

GPUTIME_RARE bool gputime_same_string(gputime_value a, gputime_value b, bool fold_case) {
  const char *x = (const char *)a.bits, *y = (const char *)b.bits;
  if (!x || !y) return x == y;
  for (; gputime_folded(*x, fold_case) == gputime_folded(*y, fold_case); x++, y++)
    if (!*x) return true;
  return false;
}

#endif
