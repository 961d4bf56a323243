/* Floating-point arithmetic. Every result is rounded to nearest and keeps its denormals, so where
 * hardware approximates, as for a reciprocal, this is more exact. */
#include <math.h>

#include "../real.h"
#include "registers.h"

/* The binary digits of 2 / pi, from the point on. */
static const u64 TWO_OVER_PI[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

static double value_of(u64 bits, struct type type) {
  if (type.kind == 'f') return real_from(bits, type.bits);
  return type.kind == 'i' ? (double)(int64_t)bits : (double)bits;
}

/* A conversion to an integer saturates, and takes a NaN to 0. */
static u64 bits_of(double value, struct type type) {
  if (type.kind == 'f') return real_bits(value, type.bits);
  double top = (double)ones(type.bits - (type.kind == 'i'));
  return isnan(value) ? 0 : (u64)(int64_t)fmax(fmin(value, top), type.kind == 'i' ? -top - 1 : 0);
}

/* The bit of v_cmp_class's mask: signalling and quiet NaNs, -infinity to -0, +0 to +infinity. */
static unsigned class_of(u64 bits, unsigned width) {
  unsigned fraction_bits = width == 64 ? 52 : width == 32 ? 23 : 10;
  double value = real_from(bits, width);
  if (isnan(value)) return bits >> (fraction_bits - 1) & 1;
  bool normal = (bits & ones(width - 1)) >> fraction_bits;
  unsigned rank = isinf(value) ? 3 : normal ? 2 : value != 0;
  return signbit(value) ? 5 - rank : 6 + rank;
}

/* 53 digits of 2 / pi, for reducing a large angle. Those that would give whole turns are skipped.
 */
static double trig_preop(u64 angle_bits, unsigned segment) {
  int exponent = (int)(angle_bits >> 52 & 2047);
  int first = 53 * (int)(segment & 31) + (exponent > 1077 ? exponent - 1077 : 0);
  u64 digits = 0;
  for (unsigned i = first; i < first + 53U; i++)
    digits =
        digits << 1 | (i / 64 < COUNT_OF(TWO_OVER_PI) && TWO_OVER_PI[i / 64] >> (63 - i % 64) & 1);
  return ldexp((double)digits, (exponent >= 1968 ? 128 : 0) - 53 - first);
}

/* These pass over a NaN, and take -0 to be less than +0. */
static double least(double a, double b) {
  return a == b && signbit(b) ? b : a == b ? a : fmin(a, b);
}
static double most(double a, double b) { return -least(-a, -b); }

static double fraction(double a, unsigned width) {
  double below_one = real_from(real_bits(1, width) - 1, width), rest = a - floor(a);
  return rest > below_one ? below_one : rest;
}

static int exponent_of(double a) { return isfinite(a) && a != 0 ? ilogb(a) + 1 : 0; }

static unsigned relation_of(double a, double b) {
  return a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
}

static double compute(const struct instruction *in, enum op op, struct type type, double a,
                      double b, double c) {
  switch (op) {
  case OP_cvt: return a;
  case OP_add: return a + b;
  case OP_sub: return a - b;
  case OP_mul: return a * b;
  case OP_mad: return type.bits == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
  case OP_min: return least(a, b);
  case OP_max: return most(a, b);
  case OP_min3: return least(least(a, b), c);
  case OP_max3: return most(most(a, b), c);
  case OP_med3: return most(least(a, b), least(most(a, b), c));
  case OP_minmax: return most(least(a, b), c);
  case OP_maxmin: return least(most(a, b), c);
  case OP_minimum: return isunordered(a, b) ? NAN : least(a, b);
  case OP_maximum: return isunordered(a, b) ? NAN : most(a, b);
  case OP_ldexp: return ldexp(a, (int)b);
  case OP_frexp_mant: return ldexp(a, -exponent_of(a));
  case OP_frexp_exp: return exponent_of(a);
  case OP_trunc: return trunc(a);
  case OP_floor: return floor(a);
  case OP_ceil: return ceil(a);
  case OP_rndne: return rint(a);
  case OP_fract: return fraction(a, type.bits);
  case OP_rcp: return 1 / a;
  case OP_rsq: return 1 / sqrt(a);
  case OP_sqrt: return sqrt(a);
  case OP_exp: return exp2(a);
  case OP_log: return log2(a);
  case OP_sin: return sin(2 * M_PI * a);
  case OP_cos: return cos(2 * M_PI * a);
  /* A division's steps are not modelled: the last gives the rounded quotient. */
  case OP_div_scale: return a;
  case OP_div_fixup: return c / b;
  default: unsupported(in);
  }
}

u64 float_alu(const struct instruction *in, enum op op, const u64 from[3], bool *flag) {
  bool atomic = in->op == OP_atomic;
  struct type first = in->from[atomic ? DATA : 0].type, type = atomic ? first : in->to.type;
  double a = value_of(from[0], first), b = value_of(from[1], in->from[1].type);
  switch (op) {
  case OP_cmp: return *flag = in->relation & relation_of(a, b);
  case OP_class: return *flag = from[1] >> class_of(from[0], first.bits) & 1;
  case OP_pack: return from[1] << 16 | from[0];
  case OP_trig_preop: return bits_of(trig_preop(from[0], from[1]), type);
  default: break;
  }
  double result = compute(in, op, type, a, b, value_of(from[2], in->from[2].type));
  if (in->output_exponent) result = ldexp(result, in->output_exponent);
  return bits_of(in->clamp ? fmin(fmax(result, 0), 1) : result, type);
}
