/* Parsing the text of LLVM's disassembler. A function that gives false has met something that the
 * simulator does not know. */
#ifndef SIM_PARSE_H
#define SIM_PARSE_H

#include "instruction.h"

#define ANY_64 ((struct type){'b', 64})

/* words.c. "v_add_f32 v0, v1, v2 clamp" has a name, three operands and a modifier. */
struct words {
  char *name, *operands[6], *modifiers[8];
  unsigned operand_count, modifier_count;
};
struct words split(char *text);
/* Takes the modifier that has this prefix out of the list. Gives the rest of it, or NULL. */
char *take_modifier(struct words *words, const char *prefix);
/* Takes a last part such as _u32 off a name. */
bool take_type(char *name, struct type *type);
/* Steps over a prefix, and removes a part from anywhere. Each says whether it was there. */
bool skip(char **text, const char *prefix);
bool cut(char *text, const char *part);
/* Whether a word is in a list such as " a b ". */
bool among(const char *word, const char *list);
/* The integer at the start of the text, or 0 if the text is NULL. */
int number(const char *text);

/* operand.c */
bool parse_operand(char *text, struct type type, struct operand *operand);
struct operand scalar_operand(unsigned index, unsigned words);
struct operand constant_operand(u64 value);

/* decode.c */
enum op op_named(const char *name);

/* Each of these has a file of its own. They take names without their prefix. */
bool parse_memory(struct instruction *in, char *name, struct words *words);
bool parse_special(struct instruction *in, char *name, struct words *words);
/* `half` chooses the lower (0) or upper (1) half of a packed operation. */
bool parse_alu(struct instruction *in, char *name, struct words *words, unsigned lanes,
               unsigned half);

#endif
