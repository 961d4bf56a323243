/* Waits, messages and hardware registers. */
#include <string.h>

#include "parse.h"

/* Scalar loads arrive in any order, so only a wait for all of them tells anything. */
static void limit(struct instruction *in, const char *counter_name, unsigned count) {
  if (among(counter_name, " vmcnt loadcnt ")) in->limits[VECTOR_MEMORY] = count;
  if (among(counter_name, " lgkmcnt dscnt ")) in->limits[LDS_MEMORY] = count;
  if (among(counter_name, " lgkmcnt kmcnt ")) {
    in->limits[MESSAGES] = count;
    in->limits[SCALAR_MEMORY] = count ? NO_LIMIT : 0;
  }
}

/* "s_waitcnt vmcnt(1) lgkmcnt(0)", "s_wait_kmcnt 0x0" or "s_wait_loadcnt_dscnt 0x100". */
static void parse_wait(struct instruction *in, char *name, struct words *words) {
  in->op = OP_wait;
  for (int channel = 0; channel < CHANNELS; channel++) in->limits[channel] = NO_LIMIT;
  if (!strcmp(name, "cnt")) {
    words->modifiers[words->modifier_count++] = words->operands[0];
    const char *count;
    if ((count = take_modifier(words, "vmcnt("))) limit(in, "vmcnt", number(count));
    if ((count = take_modifier(words, "lgkmcnt("))) limit(in, "lgkmcnt", number(count));
  } else if (words->operand_count) {
    unsigned count = number(words->operands[words->operand_count - 1]);
    name = strchr(name, '_') + 1;
    bool two = cut(name, "_dscnt");
    if (two) limit(in, "dscnt", count & 63);
    limit(in, name, two ? count >> 8 : count);
  }
  words->modifier_count = 0;
}

/* "hwreg(HW_REG_HW_ID, 8, 4)" is four bits from bit 8. With no numbers, it is all 32. */
static bool parse_getreg(struct instruction *in, const char *what) {
  const char *first = strchr(what, ',');
  in->offset = first ? number(first + 1) : 0;
  in->to.type.bits = first ? number(strrchr(what, ',') + 1) : 32;
  if (strstr(what, "CYCLES_HI")) {
    in->offset = 32;
    in->to.type.bits = 28;
  }
  if (strstr(what, "MEM_BASES") && in->to.type.bits == 16) {
    in->from[0] = constant_operand((in->offset ? SHARED_BASE : PRIVATE_BASE) >> 48);
    in->op = OP_mov;
  } else {
    in->op = strstr(what, "SHADER_CYCLES") ? OP_memtime
             : strstr(what, "XCC_ID")      ? OP_xcc_id
             : strstr(what, "HW_ID")       ? OP_hw_id
                                           : OP_unknown;
  }
  return in->op != OP_unknown;
}

static bool parse_message(struct instruction *in, const char *what) {
  in->op = strstr(what, "MSG_RTN_GET_REALTIME") ? OP_memrealtime
           : strstr(what, "MSG_INTERRUPT")      ? OP_interrupt
           : strstr(what, "MSG_DEALLOC_VGPRS")  ? OP_nop
                                                : OP_unknown;
  if (in->op == OP_memrealtime) in->channels = 1 << MESSAGES;
  return in->op != OP_unknown;
}

bool parse_special(struct instruction *in, char *name, struct words *words) {
  if (skip(&name, "wait")) return parse_wait(in, name, words), true;
  if (among(name, " dcache_inv dcache_inv_vol ")) {
    in->op = OP_invalidate;
    in->space = CONSTANTS;
    return true;
  }
  if (!words->operand_count) return false;
  char *last = words->operands[words->operand_count - 1];
  if (!strcmp(name, "sendmsg")) return parse_message(in, last);
  if (!strcmp(name, "set_gpr_idx_on")) {
    in->op = OP_set_gpr_idx_on;
    in->to = scalar_operand(M0, 1);
    in->offset = strstr(last, "DST") ? INDEXED_RESULT : INDEXED_SOURCE;
    return among(last, " gpr_idx(SRC0) gpr_idx(DST) ") &&
           parse_operand(words->operands[0], ANY_64, &in->from[0]);
  }
  if (among(name, " memrealtime memtime ")) {
    in->op = op_named(name);
    in->channels = 1 << SCALAR_MEMORY;
    return parse_operand(last, ANY_64, &in->to);
  }
  bool getreg = skip(&name, "getreg");
  return (getreg || skip(&name, "sendmsg_rtn")) &&
         parse_operand(words->operands[0], ANY_64, &in->to) &&
         (getreg ? parse_getreg(in, last) : parse_message(in, last));
}
