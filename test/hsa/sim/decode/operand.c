/* Registers and constants. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../real.h"
#include "parse.h"

static const struct {
  const char *names;
  unsigned index, words;
} NAMED[] = {{" vcc ", VCC, 2},
             {" vcc_lo ", VCC, 1},
             {" vcc_hi ", VCC + 1, 1},
             {" m0 ", M0, 1},
             {" exec ", EXEC, 2},
             {" exec_lo ", EXEC, 1},
             {" exec_hi ", EXEC + 1, 1},
             {" flat_scratch ", FLAT_SCRATCH, 2},
             {" flat_scratch_lo hwreg(HW_REG_FLAT_SCR_LO) ", FLAT_SCRATCH, 1},
             {" flat_scratch_hi hwreg(HW_REG_FLAT_SCR_HI) ", FLAT_SCRATCH + 1, 1}};

struct operand scalar_operand(unsigned index, unsigned words) {
  return (struct operand){SCALAR, index, words, {'b', 32 * words}};
}

struct operand constant_operand(u64 value) {
  return (struct operand){CONSTANT, .type = ANY_64, .value = value};
}

static u64 constant(char *text, struct type type) {
  /* A 16-bit integer operation takes the lower half of a single-precision constant. */
  if (strchr(text, '.'))
    return real_bits(strtod(text, NULL), type.bits < 32 && type.kind != 'f' ? 32 : type.bits);
  u64 value = strtoull(text, NULL, 0);
  if (type.bits < 64 || !skip(&text, "0x") || value > UINT32_MAX) return value;
  /* A 32-bit literal, in a 64-bit operation. */
  return type.kind == 'f' ? value << 32 : type.kind == 'i' ? (u64)(int32_t)value : value;
}

/* v7, v7.h, s[4:5], a3 or ttmp9. */
static bool parse_register(char *text, struct operand *operand) {
  operand->file = *text == 'v' || *text == 'a' ? VECTOR : SCALAR;
  unsigned base = skip(&text, "ttmp") ? TTMP : *text++ == 'a' ? AGPR : 0;
  bool range = skip(&text, "[");
  if (!isdigit(*text)) return false;
  unsigned first = strtoul(text, &text, 10);
  operand->index = base + first;
  operand->words = range ? number(text + 1) - first + 1 : 1;
  if (skip(&text, ".")) {
    operand->width = 16;
    operand->shift = *text == 'h' ? 16 : 0;
  }
  return true;
}

bool parse_operand(char *text, struct type type, struct operand *operand) {
  *operand = (struct operand){.type = type};
  if (among(text, " off null ")) return true;
  operand->sext = skip(&text, "sext(");
  operand->neg = skip(&text, "neg(") || (text[0] && !isdigit(text[1]) && skip(&text, "-"));
  operand->abs = skip(&text, "|");
  skip(&text, "lit(");
  for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
    if (!among(text, NAMED[i].names)) continue;
    operand->file = SCALAR;
    operand->index = NAMED[i].index;
    operand->words = NAMED[i].words;
    return true;
  }
  operand->file = CONSTANT;
  if (!strcmp(text, "src_private_base"))
    operand->value = PRIVATE_BASE;
  else if (!strcmp(text, "src_shared_base"))
    operand->value = SHARED_BASE;
  else if (isdigit(text[*text == '-']))
    operand->value = constant(text, type);
  else
    return parse_register(text, operand);
  return true;
}
