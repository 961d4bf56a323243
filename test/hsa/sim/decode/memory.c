/* Loads, stores, atomics and the control of caches. */
#include <string.h>

#include "parse.h"

/* Takes the modifiers that govern caches. True if the access reaches past the compute unit. */
static bool take_scope(struct words *words) {
  static const char *const HINTS[] = {"slc", "dlc", "sc0", "nt", "th:"};
  for (size_t i = 0; i < COUNT_OF(HINTS); i++) take_modifier(words, HINTS[i]);
  const char *scope = take_modifier(words, "scope:SCOPE_");
  return scope ? among(scope, " DEV SYS ")
               : take_modifier(words, "glc") || take_modifier(words, "sc1");
}

/* Stores go straight to memory, so a write-back has nothing to do. A workgroup never spans two
 * caches, so neither has an invalidation for its scope alone. */
static bool parse_cache_control(struct instruction *in, const char *name, struct words *words) {
  if (!among(name, " wbl2 wb invl2 gl0_inv gl1_inv wbinvl1 wbinvl1_vol inv ")) return false;
  if (words->operand_count) words->modifiers[words->modifier_count++] = words->operands[0];
  bool wide = take_scope(words);
  bool drops = among(name, " gl1_inv wbinvl1 wbinvl1_vol ") || (wide && !strcmp(name, "inv"));
  in->op = drops ? OP_invalidate : OP_nop;
  return true;
}

/* Before gfx11, "_dwordx4" and "_ubyte" stand where later names have a type. */
static bool parse_size(char *name, struct type *type) {
  if (skip(&name, "_dword")) {
    type->bits = *name ? 32 * number(name + 1) : 32;
  } else if (*name) {
    if (!among(name, " _byte _ubyte _sbyte _short _ushort _sshort ")) return false;
    *type =
        (struct type){among(name, " _sbyte _sshort ") ? 'i' : 'u', strstr(name, "byte") ? 8 : 16};
  }
  return true;
}

/* Sets the operation, and gives the type of what it moves. */
static bool parse_name(struct instruction *in, char *name, struct type *type) {
  *type = (struct type){'u', cut(name, "_x2") ? 64 : 32};
  take_type(name, type);
  if (!strcmp(name, "storexchg")) strcpy(name, "swap");
  in->op = skip(&name, "load") || skip(&name, "read")     ? OP_load
           : skip(&name, "store") || skip(&name, "write") ? OP_store
           : skip(&name, "bpermute")                      ? OP_bpermute
                                                          : OP_atomic;
  if (in->op != OP_atomic) return parse_size(name, type);
  skip(&name, "atomic_");
  cut(name, "_num");
  if (among(name, " smin smax ")) type->kind = 'i';
  if (among(name, " fmin fmax ")) type->kind = 'f';
  in->atomic = op_named(name);
  return is_alu(in->atomic) && in->space != BUFFER;
}

static bool parse_operands(struct instruction *in, const struct words *words, bool returns) {
  struct operand operands[COUNT_OF(words->operands)] = {0}, *next = operands;
  for (unsigned i = 0; i < words->operand_count; i++)
    if (!parse_operand(words->operands[i], ANY_64, &operands[i])) return false;
  if (returns)
    in->to = *next++;
  else if (in->space == BUFFER)
    in->from[DATA] = *next++;
  if (in->space != CONSTANTS) in->from[ADDRESS] = *next++;
  if (in->op != OP_load && in->space != BUFFER) in->from[DATA] = *next++;
  if (in->space != LDS) in->from[BASE] = *next++;
  in->from[EXTRA] = *next;
  return true;
}

/* In LDS, the second data of an exchange is an operand of its own. Until gfx11 it came first. */
static void split_exchange(struct instruction *in) {
  struct operand *data = &in->from[DATA], *expected = &in->from[EXTRA];
  if (in->space != LDS) {
    data->words /= 2;
    *expected = *data;
    expected->index += data->words;
  } else if (chip.id < GFX11) {
    struct operand first = *data;
    *data = *expected;
    *expected = first;
  }
}

/* From gfx10, stores have a counter of their own, on which no register depends. */
static unsigned channels_of(const struct instruction *in, bool returns) {
  if (in->space == CONSTANTS) return 1 << SCALAR_MEMORY;
  unsigned lds = in->space == LDS || in->space == FLAT;
  unsigned vector = in->space != LDS && (returns || chip.id < GFX10);
  return lds << LDS_MEMORY | vector << VECTOR_MEMORY;
}

bool parse_memory(struct instruction *in, char *name, struct words *words) {
  if (parse_cache_control(in, name, words)) return true;
  bool high = cut(name, "_d16_hi"), half = high || cut(name, "_d16"), returns = cut(name, "_rtn");
  int stride = cut(name, "st64") || cut(name, "_stride64") ? 64 : 1;
  in->pair = cut(name, "_2addr") || (in->space == LDS && strstr(name, "2_b") && cut(name, "2"));
  struct type type;
  if (!parse_name(in, name, &type)) return false;
  returns |= in->op == OP_load || in->op == OP_bpermute ||
             (in->op == OP_atomic && in->space != LDS &&
              words->operand_count == (in->space == FLAT ? 3 : 4));
  if (!parse_operands(in, words, returns)) return false;

  in->bytes = type.bits / 8;
  if (in->atomic == OP_cmpswap) split_exchange(in);
  struct operand *data = in->op == OP_load ? &in->to : &in->from[DATA];
  data->type = (struct type){type.kind, type.bits < 64 ? type.bits : 64};
  if (half) {
    data->width = 16;
    data->shift = high ? 16 : 0;
    data->keep = true;
  }

  int unit = stride * (int)in->bytes;
  in->offset = number(take_modifier(words, "offset:"));
  in->offset += unit * number(take_modifier(words, "offset0:"));
  in->offset1 = unit * number(take_modifier(words, "offset1:"));
  take_modifier(words, "offen");
  in->coherent = take_scope(words);
  in->channels = channels_of(in, returns);
  return true;
}
