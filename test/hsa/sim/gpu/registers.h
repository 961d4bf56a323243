/* Reading and writing a wave's operands. */
#ifndef SIM_REGISTERS_H
#define SIM_REGISTERS_H

#include "wave.h"

/* Runs a statement for each lane of a mask. */
#define EACH(lane, mask) \
  for (u64 left = (mask), lane; left && (lane = __builtin_ctzll(left), 1); left &= left - 1)

static inline u64 ones(unsigned bits) { return bits >= 64 ? UINT64_MAX : (1ULL << bits) - 1; }

/* Widens the low bits, of which there are 1 to 64. */
static inline u64 extend(u64 value, unsigned bits, bool is_signed) {
  unsigned spare = (64 - bits) % 64;
  return is_signed ? (u64)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

static inline u64 scalar_pair(const struct wave *wave, unsigned index) {
  return wave->s[index] | (u64)wave->s[index + 1] << 32;
}

/* EXEC or VCC, with a bit for each lane that the wave has. */
static inline u64 lane_mask(const struct wave *wave, unsigned index) {
  return scalar_pair(wave, index) & ones(wave->lanes);
}

static inline void put_exec(struct wave *wave, u64 mask) {
  wave->s[EXEC] = (u32)mask;
  if (wave->lanes == 64) wave->s[EXEC + 1] = mask >> 32;
}

static inline u32 *word_of(struct wave *wave, const struct operand *operand, unsigned i,
                           unsigned lane) {
  unsigned index = operand->index + i;
  return operand->file == VECTOR ? &wave->v[index][lane] : &wave->s[index];
}

/* Widens to 64 bits by the operand's type, so that one formula serves every width. */
static inline u64 get(struct wave *wave, const struct operand *from, unsigned lane) {
  if (from->file == NONE) return 0;
  u64 value = from->file == CONSTANT ? from->value : *word_of(wave, from, 0, lane);
  if (from->words > 1) value |= (u64)*word_of(wave, from, 1, lane) << 32;
  if (from->width) value = extend(value >> from->shift, from->width, from->sext);
  if (from->abs) value &= ones(from->type.bits - 1);
  if (from->neg) value ^= ~ones(from->type.bits - 1);
  return extend(value, from->type.bits, from->type.kind == 'i');
}

static inline void put(struct wave *wave, const struct operand *to, unsigned lane, u64 value) {
  if (to->file == NONE) return;
  u32 *low = word_of(wave, to, 0, lane);
  if (to->width) {
    u64 part = ones(to->width) << to->shift;
    value = (value << to->shift & part) | (to->keep ? *low & ~part : 0);
  }
  *low = (u32)value;
  if (to->words > 1) *word_of(wave, to, 1, lane) = value >> 32;
}

#endif
