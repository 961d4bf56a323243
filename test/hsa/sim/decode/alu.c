/* Arithmetic, scalar and vector, and whatever else has plain operands. */
#include <string.h>

#include "parse.h"

/* What a name says beyond its operation. */
struct form {
  const char *name;     /* What is left of it. */
  struct type to, from; /* "v_mul_u32_u24" has both; most have one, which serves as both. */
  bool reversed;        /* The first two sources change places. */
  bool immediate;       /* The last source has 16 bits. */
  bool dual, packed;
  bool mixed;      /* Each source has its own choice of 16 or 32 bits. */
  bool old_format; /* Before gfx10, a 16-bit result clears the upper half of its register. */
  unsigned sources;
};

static bool parse_relation(struct instruction *in, const char *name) {
  /* In the order of their values as sets of enum relation. */
  static const char *const NAMES[] = {" f ",   " lt ",  " eq ",  " le ",   " gt ",  " lg ne ",
                                      " ge ",  " o ",   " u ",   " nge ",  " nlg ", " ngt ",
                                      " nle ", " neq ", " nlt ", " t tru "};
  for (in->relation = 0; in->relation < COUNT_OF(NAMES); in->relation++)
    if (among(name, NAMES[in->relation])) return true;
  return false;
}

static struct form parse_name(struct instruction *in, char *name) {
  static const char *const IDLE_PARTS[] = {"_e64", "_nc", "_co", "_num"};
  struct form form = {.from = ANY_64};
  if (skip(&name, "s_")) in->vector = false; /* As in v_s_rcp_f32. */
  form.dual = skip(&name, "dual_");
  form.packed = skip(&name, "pk_");
  form.old_format = cut(name, "_e32") || cut(name, "_sdwa");
  form.old_format |= cut(name, "_legacy");
  in->saveexec = cut(name, "_saveexec");
  for (size_t i = 0; i < COUNT_OF(IDLE_PARTS); i++) cut(name, IDLE_PARTS[i]);

  take_type(name, &form.from);
  if (!take_type(name, &form.to)) form.to = form.from;
  if (!strncmp(name, "cvt_f32_ubyte", strlen("cvt_f32_ubyte"))) {
    form.to = (struct type){'f', 32};
    form.from = (struct type){'u', 32};
  }
  form.mixed = strstr(name, "_mix");
  form.reversed = !among(name, " brev bfrev ") && cut(name, "rev");
  form.immediate = among(name, " movk addk mulk ") || !strncmp(name, "cmpk_", 5);
  in->cmpx = skip(&name, "cmpx_");
  bool compares = in->cmpx || skip(&name, "cmp_") || skip(&name, "cmpk_");
  in->op = compares && parse_relation(in, name) ? OP_cmp : op_named(name);
  form.name = name;
  return form;
}

/* A flag of a list such as "[0,1,0]", which may be absent. */
static bool flag_at(const char *list, unsigned i, bool otherwise) {
  return list && 2 * i + 1 < strlen(list) ? list[2 * i + 1] == '1' : otherwise;
}

static struct type source_type(const struct instruction *in, const struct form *form, unsigned i,
                               const char *op_sel_hi) {
  if (form->mixed) return (struct type){'f', flag_at(op_sel_hi, i, false) ? 16 : 32};
  if (i == 2)
    return in->op == OP_cndmask || in->op == OP_addc || in->op == OP_subb ? ANY_64 : form->to;
  if (i == 1 && (in->op == OP_ldexp || in->op == OP_class || in->op == OP_trig_preop))
    return (struct type){'i', form->from.bits == 16 ? 16 : 32};
  return form->from;
}

static bool parse_operands(struct instruction *in, struct form *form, const struct words *words,
                           const char *op_sel_hi) {
  bool compares = in->op == OP_cmp || among(form->name, " bitcmp0 bitcmp1 class "), ok = true;
  char *const *text = words->operands, *const *end = text + words->operand_count;
  if (!compares && !is_control(in->op) && text < end)
    ok &= parse_operand(*text++, form->to, &in->to);
  int most_sources = compares || in->op == OP_add || in->op == OP_sub ? 2 : 3;
  if (in->vector && end - text > most_sources) ok &= parse_operand(*text++, ANY_64, &in->flags);
  if (end - text > 3) return false;
  for (unsigned i = 0; text < end; form->sources = ++i)
    ok &= parse_operand(*text++, source_type(in, form, i, op_sel_hi), &in->from[i]);
  if (form->immediate && form->from.kind == 'i' && form->sources)
    in->from[form->sources - 1].value = (int16_t)in->from[form->sources - 1].value;
  return ok;
}

static void select_bits(struct operand *operand, unsigned width, unsigned which) {
  operand->width = width;
  operand->shift = width * which;
}

/* Supplies what the name implies and the text leaves out. */
static void add_implied(struct instruction *in, const struct form *form, unsigned lanes) {
  const char *name = form->name;
  if (form->dual && in->op == OP_cndmask) in->from[2] = scalar_operand(VCC, lanes / 32);
  if (among(name, " fmac mac ")) in->from[2] = in->to;
  if (among(name, " addk mulk bitset0 bitset1 cmov ")) in->from[1] = in->to;
  if (in->op == OP_lshln_add) in->from[2] = constant_operand(name[strlen("lshl")] - '0');
  if (in->saveexec) in->from[1] = scalar_operand(EXEC, form->to.bits / 32);
  if (among(name, " movrels movreld "))
    in->indexed = strchr(name, 'd') ? INDEXED_RESULT : INDEXED_SOURCE;
  if (strstr(name, "_ubyte")) select_bits(&in->from[0], 8, name[strlen(name) - 1] - '0');
  if (among(name, " cvt_hi pack_hl pack_hh ")) select_bits(&in->from[0], 16, 1);
  if (among(name, " pack_lh pack_hh ")) select_bits(&in->from[1], 16, 1);
  if (in->vector && form->to.bits == 16) {
    in->to.width = 16;
    in->to.keep = chip.id >= GFX10 || (form->sources == 3 && !form->old_format);
    if (strstr(name, "_mixhi")) in->to.shift = 16;
  }
}

/* SDWA's "BYTE_2", "WORD_1" or "DWORD". */
static void select_named(struct operand *operand, char *part) {
  if (part && skip(&part, "BYTE_")) select_bits(operand, 8, number(part));
  if (part && skip(&part, "WORD_")) select_bits(operand, 16, number(part));
}

static void take_modifiers(struct instruction *in, const struct form *form, struct words *words) {
  select_named(&in->to, take_modifier(words, "dst_sel:"));
  select_named(&in->from[0], take_modifier(words, "src0_sel:"));
  select_named(&in->from[1], take_modifier(words, "src1_sel:"));
  if (take_modifier(words, "dst_unused:UNUSED_PRESERVE")) in->to.keep = true;
  if (take_modifier(words, "dst_unused:UNUSED_PAD")) in->to.keep = false;
  in->clamp = take_modifier(words, "clamp");
  in->output_exponent = number(take_modifier(words, "mul:")) / 2; /* It is 2 or 4. */
  if (take_modifier(words, "div:2")) in->output_exponent = -1;
  const char *op_sel = form->packed ? NULL : take_modifier(words, "op_sel:");
  for (unsigned i = 0; i <= form->sources; i++)
    if (flag_at(op_sel, i, false)) select_bits(i < form->sources ? &in->from[i] : &in->to, 16, 1);
}

/* Narrows a packed operation to one of its halves. */
static void take_half(struct instruction *in, const struct form *form, struct words *words,
                      const char *op_sel_hi, unsigned half) {
  const char *op_sel = take_modifier(words, "op_sel:");
  const char *negs[] = {take_modifier(words, "neg_lo:"), take_modifier(words, "neg_hi:")};
  bool upper = half && in->op != OP_mov; /* v_pk_mov_b32 takes one half from each source. */
  for (unsigned i = 0; i < 3; i++) {
    select_bits(&in->from[i], form->from.bits, flag_at(upper ? op_sel_hi : op_sel, i, upper));
    in->from[i].neg = flag_at(negs[half], i, false);
  }
  if (half && in->op == OP_mov) in->from[0] = in->from[1];
  if (form->to.bits == 16) {
    select_bits(&in->to, 16, half);
    in->to.keep = true;
  } else {
    in->to.index += half;
    in->to.words = 1;
  }
}

static void exchange(struct operand *a, struct operand *b) {
  struct operand first = *a;
  *a = *b;
  *b = first;
}

bool parse_alu(struct instruction *in, char *name, struct words *words, unsigned lanes,
               unsigned half) {
  struct form form = parse_name(in, name);
  if (in->op == OP_nop) return words->modifier_count = 0, true;
  const char *op_sel_hi = take_modifier(words, "op_sel_hi:");
  if (in->op == OP_unknown || !parse_operands(in, &form, words, op_sel_hi)) return false;
  if (in->op == OP_swap) { /* Two moves at once. */
    in->op = OP_mov;
    if (half) exchange(&in->to, &in->from[0]);
  }
  add_implied(in, &form, lanes);
  take_modifiers(in, &form, words);
  if (form.packed) take_half(in, &form, words, op_sel_hi, half);
  if (form.reversed) exchange(&in->from[0], &in->from[1]);
  return true;
}
