/* Runs one wave, with all its lanes in lock step. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "registers.h"

#define CYCLE_HZ 1700000000

/* A wave that waits for the host must not keep it from a core that they may be sharing. */
#define PATIENT_POLLS 8

_Atomic unsigned code_generation = 1;

void give_up(const struct instruction *in, const char *reason) {
  fprintf(stderr, "simulated GPU: %s: %s\n", reason, in->text + strspn(in->text, "\t"));
  abort();
}

void unsupported(const struct instruction *in) {
  if (!in->size || strstr(in->text, "illegal")) queue_fail(ILLEGAL_INSTRUCTION);
  give_up(in, "the simulator lacks this instruction");
}

static inline u64 compute(struct wave *wave, const struct instruction *in, unsigned lane,
                          bool *flag) {
  u64 from[3] = {get(wave, &in->from[0], lane), get(wave, &in->from[1], lane),
                 get(wave, &in->from[2], lane)};
  if (in->from[0].type.kind == 'f' || in->to.type.kind == 'f')
    return float_alu(in, in->op, from, flag);
  return integer_alu(in, in->op, in->from[0].type, from, lane, flag);
}

static void vector_alu(struct wave *wave, const struct instruction *in) {
  u64 flags = 0;
  EACH (lane, lane_mask(wave, EXEC)) {
    bool flag = false, unused = false;
    u64 result = compute(wave, in, lane, &flag);
    if (in->dual) put(wave, &in->dual->to, lane, compute(wave, in->dual, lane, &unused));
    put(wave, &in->to, lane, result);
    flags |= (u64)flag << lane;
  }
  put(wave, &in->flags, 0, flags);
  if (in->cmpx) put_exec(wave, flags);
}

static void scalar_alu(struct wave *wave, const struct instruction *in) {
  u64 exec = lane_mask(wave, EXEC), result = compute(wave, in, 0, &wave->scc);
  put(wave, &in->to, 0, in->saveexec ? exec : result);
  if (in->saveexec) put_exec(wave, result);
}

/* A move to or from an array that is kept in registers. */
static void indexed_move(struct wave *wave, const struct instruction *in, unsigned indexed) {
  struct instruction move = *in;
  struct operand *operand = indexed == INDEXED_RESULT ? &move.to : &move.from[0];
  u64 index = (u64)operand->index + wave->s[M0];
  if (index + operand->words > (operand->file == VECTOR ? VECTORS : SCALARS)) return;
  operand->index = index;
  (in->vector ? vector_alu : scalar_alu)(wave, &move);
}

static void alu(struct wave *wave, const struct instruction *in) {
  unsigned indexed = in->vector ? in->indexed | wave->indexed : in->indexed;
  if (indexed)
    indexed_move(wave, in, indexed);
  else if (in->vector)
    vector_alu(wave, in);
  else
    scalar_alu(wave, in);
}

static void across_lanes(struct wave *wave, const struct instruction *in) {
  const struct operand *to = &in->to, *from = in->from;
  u64 exec = lane_mask(wave, EXEC);
  unsigned chosen = get(wave, &from[1], 0) % wave->lanes;
  u32 data[64] = {0};
  switch (in->op) {
  case OP_readfirstlane: return put(wave, to, 0, get(wave, from, exec ? __builtin_ctzll(exec) : 0));
  case OP_readlane: return put(wave, to, 0, get(wave, from, chosen));
  case OP_writelane: return put(wave, to, chosen, get(wave, from, 0));
  default:
    EACH (lane, exec) data[lane] = (u32)get(wave, &from[DATA], lane);
    EACH (lane, exec)
      put(wave, to, lane, data[(get(wave, &from[ADDRESS], lane) + in->offset) / 4 % wave->lanes]);
  }
}

/* Where there are chiplets, each compute unit is one. */
static u64 hardware_register(const struct wave *wave, enum op op) {
  const struct compute_unit *unit = wave->unit;
  switch (op) {
  case OP_memrealtime:
    return counter(unit->gpu, chip.hz) + chip.skew_ticks * unit->index / (COMPUTE_UNITS - 1);
  case OP_memtime: return counter(unit->gpu, CYCLE_HZ);
  case OP_xcc_id: return chip.skew_ticks ? unit->index : 0;
  default: return unit->index << (chip.id < GFX10 ? 8 : 10) | wave->place;
  }
}

static bool takes_branch(const struct wave *wave, enum op op) {
  switch (op) {
  case OP_cbranch_scc0: return !wave->scc;
  case OP_cbranch_scc1: return wave->scc;
  case OP_cbranch_vccz: return !lane_mask(wave, VCC);
  case OP_cbranch_vccnz: return lane_mask(wave, VCC);
  case OP_cbranch_execz: return !lane_mask(wave, EXEC);
  case OP_cbranch_execnz: return lane_mask(wave, EXEC);
  default: return true;
  }
}

static void step(struct wave *wave, const struct instruction *in) {
  const struct operand *to = &in->to;
  u64 next = wave->pc += in->size;
  if (is_alu(in->op)) return alu(wave, in);
  switch (in->op) {
  case OP_nop:
  case OP_wait:
  case OP_sleep: break;
  case OP_endpgm: wave->state = ENDED; break;
  case OP_barrier: wave->state = AT_BARRIER; break;
  case OP_trap: queue_fail(TRAP);
  case OP_interrupt: return raise_event(wave->s[M0]);
  case OP_branch ... OP_cbranch_execnz:
    if (takes_branch(wave, in->op)) wave->pc += 4L * (int16_t)in->from[0].value;
    break;
  case OP_setpc:
  case OP_swappc: wave->pc = get(wave, in->from, 0); [[fallthrough]];
  case OP_getpc: return put(wave, to, 0, next);
  case OP_set_gpr_idx_on:
    wave->indexed = in->offset;
    return put(wave, to, 0, get(wave, in->from, 0) & 255);
  case OP_set_gpr_idx_off: wave->indexed = 0; break;
  case OP_memrealtime ... OP_xcc_id:
    return put(wave, to, 0, hardware_register(wave, in->op) >> in->offset & ones(to->type.bits));
  case OP_readlane ... OP_bpermute: return across_lanes(wave, in);
  case OP_load ... OP_atomic: return access_memory(wave, in);
  case OP_invalidate:
    return cache_invalidate(in->space == CONSTANTS ? &wave->unit->scalar : &wave->unit->vector);
  default: unsupported(in);
  }
}

static const struct instruction *fetch(const struct wave *wave, struct code_cache *code) {
  struct decoded *entry = &code->entries[wave->pc / 4 % COUNT_OF(code->entries)];
  u64 key = wave->pc | (wave->lanes == 64);
  if (entry->key != key || entry->generation != code_generation) {
    u32 words[5] = {*(u32 *)reach(wave->pc, FETCH)}, count = 1; /* None is longer. */
    for (u32 *next;
         count < COUNT_OF(words) && (next = (u32 *)translate(wave->pc + 4 * count, FETCH));)
      words[count++] = *next;
    free(entry->instruction);
    *entry = (struct decoded){key, code_generation, decode(words, 4 * count, wave->lanes)};
  }
  return entry->instruction;
}

bool wave_run(struct wave *wave, struct code_cache *code, int instructions) {
  while (wave->state == RUNNING && instructions--) {
    const struct instruction *in = fetch(wave, code);
    track_waits(wave, in);
    step(wave, in);
    if (in->op == OP_sleep || wave->polls >= PATIENT_POLLS) return wave->polls = 0, true;
  }
  return false;
}
