/* An instruction, in one form for every family. */
#ifndef SIM_INSTRUCTION_H
#define SIM_INSTRUCTION_H

#include "../sim.h"

/* Scalar registers, by their usual numbers, and a pair that has none. */
enum { VCC = 106, TTMP = 108, M0 = 124, EXEC = 126, FLAT_SCRATCH = 128, SCALARS = 130 };
/* Vector registers. The second half are the accumulation registers. */
enum { AGPR = 256, VECTORS = 512 };

struct type {
  char kind; /* As in a name: b, u, i or f. */
  unsigned bits;
};

struct operand {
  enum { NONE, SCALAR, VECTOR, CONSTANT } file;
  unsigned index, words; /* The first register, and how many. */
  struct type type;
  unsigned shift, width; /* The bits of it that count. A width of 0 means all. */
  bool sext;             /* A read extends the sign of those bits. */
  bool keep;             /* A write leaves the other bits alone, and does not clear them. */
  bool neg, abs;
  u64 value; /* Of a constant. */
};

/* Operations have AMD's names, less their prefix and types. decode.c lists the synonyms. */
// clang-format off
#define ALU_OPS(X)                                                                                 \
  X(mov) X(cndmask) X(cselect) X(add) X(addc) X(sub) X(subb) X(mul) X(mul_hi) X(mad) X(abs)        \
  X(min) X(max) X(min3) X(max3) X(med3) X(minmax) X(maxmin) X(minimum) X(maximum) X(sad) X(absdiff)\
  X(not) X(and) X(or) X(xor) X(nand) X(nor) X(xnor) X(andn1) X(andn2) X(orn2) X(lshl) X(lshr)      \
  X(add3) X(or3) X(xor3) X(xad) X(and_or) X(lshl_add) X(add_lshl) X(lshl_or) X(lshln_add)          \
  X(bfe) X(bfi) X(bfm) X(brev) X(bcnt) X(ff1) X(flbit) X(alignbit) X(alignbyte) X(perm) X(pack)    \
  X(mbcnt_lo) X(mbcnt_hi) X(bitset0) X(bitset1) X(cmp) X(class) X(bitcmp0) X(bitcmp1)              \
  X(cvt) X(ldexp) X(frexp_mant) X(frexp_exp) X(trunc) X(floor) X(ceil) X(rndne) X(fract)           \
  X(rcp) X(rsq) X(sqrt) X(exp) X(log) X(sin) X(cos) X(trig_preop) X(div_scale) X(div_fixup)        \
  X(swap) X(cmpswap) X(inc) X(dec)
#define CONTROL_OPS(X)                                                                             \
  X(nop) X(wait) X(endpgm) X(trap) X(sleep) X(barrier) X(interrupt) X(branch) X(cbranch_scc0)      \
  X(cbranch_scc1) X(cbranch_vccz) X(cbranch_vccnz) X(cbranch_execz) X(cbranch_execnz) X(setpc)     \
  X(set_gpr_idx_on) X(set_gpr_idx_off)
#define OTHER_OPS(X)                                                                               \
  X(getpc) X(swappc) X(memrealtime) X(memtime) X(hw_id) X(xcc_id) X(readlane) X(readfirstlane)     \
  X(writelane) X(bpermute) X(load) X(store) X(atomic) X(invalidate)
// clang-format on
#define AS_ENUM(name) OP_##name,
enum op { ALU_OPS(AS_ENUM) CONTROL_OPS(AS_ENUM) OTHER_OPS(AS_ENUM) OP_unknown };

static inline bool is_alu(enum op op) { return op < OP_nop; }
static inline bool is_control(enum op op) { return op >= OP_nop && op < OP_getpc; }

enum relation { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

enum space { FLAT, GLOBAL, SCRATCH, BUFFER, LDS, CONSTANTS };

/* The ways by which results arrive late. Each family counts them under names of its own. */
enum channel { VECTOR_MEMORY, LDS_MEMORY, SCALAR_MEMORY, MESSAGES, CHANNELS };
#define NO_LIMIT UINT32_MAX

/* Which operands M0 is added to the index of. The sources are bits 0 to 2. */
enum { INDEXED_SOURCE = 1, INDEXED_RESULT = 8 };

/* What `from` holds in an access to memory. */
enum { ADDRESS, DATA, BASE, EXTRA };

struct instruction {
  enum op op;
  unsigned size; /* In bytes; 0 if LLVM does not know it either. */
  struct operand to, from[4];

  /* Arithmetic. */
  bool vector;
  struct operand flags; /* Gets a carry or a comparison, one bit for each lane. */
  unsigned relation;    /* Those that make a comparison true. */
  bool cmpx;            /* The comparison goes to EXEC. */
  bool saveexec;        /* The result goes to EXEC, and the old EXEC to `to`. */
  bool clamp;
  int output_exponent; /* A real result is scaled by this power of 2. */
  unsigned indexed;
  struct instruction *dual; /* Runs at the same time: a second operation, or a packed upper half. */

  /* Memory. EXTRA is a scalar offset, or the second data. */
  enum space space;
  enum op atomic;
  unsigned bytes;
  int offset;    /* Also the first bit to read of a hardware register. */
  bool pair;     /* It makes two accesses to LDS,... */
  int offset1;   /* ...and this is the second one's offset. */
  bool coherent; /* A load that goes past the compute unit's cache. */

  unsigned channels;         /* A bit for each one that counts this instruction. */
  unsigned limits[CHANNELS]; /* For a wait: how many may still be on their way after it. */

  char text[160];
};

/* The caller frees the result. What the simulator does not know is OP_unknown. */
struct instruction *decode(const void *code, unsigned available_bytes, unsigned lanes);

#endif
