/* Loads, stores and atomics. */
#include <string.h>

#include "registers.h"

/* A lane's place in GLOBAL, LDS or SCRATCH memory. In the last, the lanes' words are interleaved
 * from `base`. */
struct place {
  enum space space;
  u64 base, offset;
  unsigned lane;
};

static struct place place_of(struct wave *wave, const struct instruction *in, unsigned lane) {
  u64 address = get(wave, &in->from[ADDRESS], lane), base = get(wave, &in->from[BASE], lane);
  u64 stack = scalar_pair(wave, FLAT_SCRATCH);
  u32 near = (u32)(address + in->offset);
  switch (in->space == FLAT ? flat_space(address) : in->space) {
  case CONSTANTS:
    address = base + get(wave, &in->from[EXTRA], 0) + in->offset;
    return (struct place){GLOBAL, 0, address - address % (in->bytes < 4 ? in->bytes : 4)};
  case LDS: return (struct place){LDS, 0, near};
  case SCRATCH: return (struct place){SCRATCH, stack, (u32)(base + near), lane};
  case BUFFER: /* Only the swizzled kind, which is the stack. */
    if (!(base >> 63)) unsupported(in);
    return (struct place){SCRATCH, (base & ones(48)) + get(wave, &in->from[EXTRA], 0), near, lane};
  default: return (struct place){GLOBAL, 0, base + address + in->offset};
  }
}

/* Stricter than hardware: a wave faults if it leaves its own LDS or scratch memory. */
static void *locate(struct wave *wave, struct place at, enum access access) {
  if (at.space == GLOBAL) return reach(at.offset, access);
  if (at.space == LDS) {
    if (at.offset >= wave->lds_bytes) queue_fault(SHARED_BASE + at.offset, false);
    return wave->lds + at.offset;
  }
  u64 address = at.base + (at.offset / 4 * wave->lanes + at.lane) * 4 + at.offset % 4;
  if (address - wave->scratch >= wave->scratch_bytes) queue_fault(PRIVATE_BASE + at.offset, false);
  return reach(address, access);
}

/* In one access, because the host may be watching the word. */
static void copy_piece(char *to, const char *from, unsigned bytes) {
  if (bytes == 8)
    memcpy(to, from, 8);
  else if (bytes == 4)
    memcpy(to, from, 4);
  else
    *to = *from;
}

static void move_piece(struct wave *wave, const struct instruction *in, struct place at, char *data,
                       unsigned bytes) {
  struct cache *cache = in->space == CONSTANTS ? &wave->unit->scalar : &wave->unit->vector;
  bool cached = at.space == GLOBAL;
  if (in->op == OP_store) {
    copy_piece(locate(wave, at, WRITE), data, bytes);
    if (cached) cache_write(cache, at.offset, data, bytes);
  } else if (cached && !in->coherent) {
    cache_read(cache, at.offset, data, bytes);
  } else {
    copy_piece(data, locate(wave, at, READ), bytes);
    if (cached) cache_drop_line(cache, at.offset);
  }
}

static void move(struct wave *wave, const struct instruction *in, struct place at, u32 *data) {
  for (unsigned done = 0, piece; done < in->bytes; done += piece, at.offset += piece) {
    unsigned left = in->bytes - done;
    piece = left >= 8 && at.offset % 8 == 0 && at.space != SCRATCH ? 8
            : left >= 4 && at.offset % 4 == 0                      ? 4
                                                                   : 1;
    move_piece(wave, in, at, (char *)data + done, piece);
  }
}

/* `half` is 1 for the second access of a pair. */
static void load(struct wave *wave, const struct instruction *in, struct place at, unsigned lane,
                 unsigned half) {
  u32 data[16] = {0}, words = in->bytes / 4;
  move(wave, in, at, data);
  if (in->coherent) {
    wave->polls = *data == wave->polled ? wave->polls + 1 : 0;
    wave->polled = *data;
  }
  if (!words) put(wave, &in->to, lane, extend(*data, 8 * in->bytes, in->to.type.kind == 'i'));
  for (unsigned i = 0; i < words; i++) *word_of(wave, &in->to, half * words + i, lane) = data[i];
}

static void store(struct wave *wave, const struct instruction *in, struct place at, unsigned lane,
                  unsigned half) {
  const struct operand *from = &in->from[half ? EXTRA : DATA];
  u32 data[4] = {(u32)get(wave, from, lane)};
  for (unsigned i = 1; i < in->bytes / 4; i++) data[i] = *word_of(wave, from, i, lane);
  move(wave, in, at, data);
}

static void atomic(struct wave *wave, const struct instruction *in, struct place at,
                   unsigned lane) {
  struct type type = in->from[DATA].type;
  u64 from[3] = {0, get(wave, &in->from[DATA], lane), get(wave, &in->from[EXTRA], lane)}, result;
  if (at.offset % in->bytes || at.space == SCRATCH) queue_fault(at.offset, false);
  void *memory = locate(wave, at, WRITE);
  bool wide = in->bytes == 8, unused = false;
  do {
    *from = wide ? LOAD((u64 *)memory) : extend(LOAD((u32 *)memory), 32, type.kind == 'i');
    result = type.kind == 'f' ? float_alu(in, in->atomic, from, &unused)
                              : integer_alu(in, in->atomic, type, from, lane, &unused);
  } while (wide ? !__sync_bool_compare_and_swap((u64 *)memory, *from, result)
                : !__sync_bool_compare_and_swap((u32 *)memory, (u32)*from, (u32)result));
  if (at.space == GLOBAL) cache_drop_line(&wave->unit->vector, at.offset);
  put(wave, &in->to, lane, *from);
}

void access_memory(struct wave *wave, const struct instruction *in) {
  EACH (lane, in->space == CONSTANTS ? 1 : lane_mask(wave, EXEC)) {
    struct place at = place_of(wave, in, lane);
    for (unsigned half = 0; half <= in->pair; half++) {
      if (in->op == OP_load)
        load(wave, in, at, lane, half);
      else if (in->op == OP_store)
        store(wave, in, at, lane, half);
      else
        atomic(wave, in, at, lane);
      at.offset = (u32)(at.offset + in->offset1 - in->offset);
    }
  }
}
