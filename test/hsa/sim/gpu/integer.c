/* Arithmetic on integers and bits. */
#include "registers.h"

static bool below(u64 a, u64 b, struct type type) {
  return type.kind == 'i' ? (int64_t)a < (int64_t)b : a < b;
}

static u64 least(u64 a, u64 b, struct type type) { return below(a, b, type) ? a : b; }

static u64 most(u64 a, u64 b, struct type type) { return below(a, b, type) ? b : a; }

/* A selector takes one of eight bytes, spreads the sign of an odd one, or gives 0 or 255. */
static u64 permute(u64 bytes, u64 selectors) {
  u64 result = 0;
  for (int i = 0; i < 32; i += 8) {
    unsigned selector = selectors >> i & 255;
    u64 byte = selector < 8    ? bytes >> 8 * selector
               : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                               : -(u64)(selector > 12);
    result |= (byte & 255) << i;
  }
  return result;
}

static u64 reverse(u64 a, unsigned bits) {
  u64 result = 0;
  for (unsigned i = 0; i < bits; i++) result = result << 1 | (a >> i & 1);
  return result;
}

/* How many leading bits are 0, or for a signed type the same as the sign; -1 if all are. */
static u64 leading_bits(u64 a, struct type type) {
  if (below(a, 0, type)) a = ~a;
  return a ? __builtin_clzll(a) - (64 - type.bits) : UINT64_MAX;
}

/* Takes an exact sum or difference of narrow sources. Flags a carry, and saturates if asked. */
static u64 carry_out(const struct instruction *in, u64 sum, struct type type, bool *flag) {
  bool is_signed = type.kind == 'i';
  if (type.bits == 64) return sum;
  *flag = sum != extend(sum, type.bits, is_signed);
  if (!in->clamp || !*flag) return sum;
  return (int64_t)sum >= 0 ? ones(type.bits - is_signed) : is_signed ? ~ones(type.bits - 1) : 0;
}

static u64 shift_right(u64 a, unsigned by, struct type type) {
  return type.kind == 'i' ? (u64)((int64_t)a >> by) : a >> by;
}

static u64 field(u64 value, unsigned width, struct type type) {
  if (!width) return 0;
  return width < type.bits ? extend(value, width, type.kind == 'i') : value;
}

/* The operations that flag a result that is not zero. */
static u64 logic(const struct instruction *in, enum op op, struct type type, const u64 from[3]) {
  u64 a = from[0], b = from[1];
  unsigned by = b & (type.bits - 1);
  switch (op) {
  case OP_abs: return (int64_t)a < 0 ? -a : a;
  case OP_absdiff: return (int32_t)(a - b) < 0 ? b - a : a - b;
  case OP_not: return ~a;
  case OP_and: return a & b;
  case OP_or: return a | b;
  case OP_xor: return a ^ b;
  case OP_nand: return ~(a & b);
  case OP_nor: return ~(a | b);
  case OP_xnor: return ~(a ^ b);
  case OP_andn1: return ~a & b;
  case OP_andn2: return a & ~b;
  case OP_orn2: return a | ~b;
  case OP_lshl: return a << by;
  case OP_lshr: return shift_right(a, by, type);
  case OP_bfe:
    return field(shift_right(a, by, type), in->vector ? from[2] & 31 : b >> 16 & 127, type);
  case OP_bcnt: return __builtin_popcountll(a) + b;
  default: unsupported(in);
  }
}

u64 integer_alu(const struct instruction *in, enum op op, struct type type, const u64 from[3],
                unsigned lane, bool *flag) {
  u64 a = from[0], b = from[1], c = from[2], result;
  unsigned by = b & (type.bits - 1), bit = a & (type.bits - 1);
  bool carry = in->vector ? c >> lane & 1 : *flag;
  switch (op) {
  case OP_mov: return a;
  case OP_cselect: return carry ? a : b;
  case OP_cndmask: return carry ? b : a;
  case OP_add: return carry_out(in, a + b, type, flag);
  case OP_sub: return carry_out(in, a - b, type, flag);
  case OP_addc: return carry_out(in, a + b + carry, type, flag);
  case OP_subb: return carry_out(in, a - b - carry, type, flag);
  case OP_mul: return a * b;
  case OP_mul_hi: return a * b >> 32;
  case OP_mad:
    *flag = type.kind == 'i' ? (__int128)(int64_t)(a * b) + (int64_t)c < 0 : a * b + c < c;
    return a * b + c;
  case OP_min: *flag = below(a, b, type); return least(a, b, type);
  case OP_max: *flag = below(b, a, type); return most(a, b, type);
  case OP_min3: return least(least(a, b, type), c, type);
  case OP_max3: return most(most(a, b, type), c, type);
  case OP_med3: return most(least(a, b, type), least(most(a, b, type), c, type), type);
  case OP_minmax: return most(least(a, b, type), c, type);
  case OP_maxmin: return least(most(a, b, type), c, type);
  case OP_sad:
    if (type.bits != 32) unsupported(in);
    return most(a, b, type) - least(a, b, type) + c;
  case OP_add3: return a + b + c;
  case OP_or3: return a | b | c;
  case OP_xor3: return a ^ b ^ c;
  case OP_xad: return (a ^ b) + c;
  case OP_and_or: return (a & b) | c;
  case OP_lshl_add: return (a << by) + c;
  case OP_lshl_or: return a << by | c;
  case OP_add_lshl: return (a + b) << (c & 31);
  case OP_lshln_add: return carry_out(in, (a << c) + b, type, flag);
  case OP_bfi: return (a & b) | (~a & c);
  case OP_bfm: return ones(bit) << by;
  case OP_brev: return reverse(a, type.bits);
  case OP_ff1: return a ? (u64)__builtin_ctzll(a) : UINT64_MAX;
  case OP_flbit: return leading_bits(a, type);
  case OP_alignbit: return (a << 32 | b) >> (c & 31);
  case OP_alignbyte: return (a << 32 | b) >> 8 * (c & 3);
  case OP_perm: return permute(a << 32 | b, c);
  case OP_pack: return b << 16 | a;
  case OP_mbcnt_lo: return __builtin_popcountll(a & ones(lane)) + b;
  case OP_mbcnt_hi: return __builtin_popcountll(a << 32 & ones(lane)) + b;
  case OP_bitset0: return b & ~(1ULL << bit);
  case OP_bitset1: return b | 1ULL << bit;
  case OP_cmp: return *flag = in->relation & (below(a, b, type) ? LESS : a == b ? EQUAL : GREATER);
  case OP_bitcmp0: return *flag = !(a >> by & 1);
  case OP_bitcmp1: return *flag = a >> by & 1;
  case OP_cvt: return a;
  case OP_swap: return b;
  case OP_cmpswap: return a == c ? b : a;
  case OP_inc: return a >= b ? 0 : a + 1;
  case OP_dec: return !a || a > b ? b : a - 1;
  default:
    result = logic(in, op, type, from);
    *flag = result & ones(type.bits);
    return result;
  }
}
