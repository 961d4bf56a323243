/* Fuzzes the simulator's decoder. A kernel that jumps astray has it read anything at all. */
#include <stdlib.h>

#include "sim/decode/instruction.h"

#include "check.h"

struct chip chip = {"gfx1201", 0x1201};

static bool is_in_its_file(const struct operand *operand) {
  unsigned size = operand->file == VECTOR ? VECTORS : operand->file == SCALAR ? SCALARS : 0;
  return operand->words <= 16 && (!operand->words || operand->index + operand->words <= size) &&
         operand->shift + operand->width <= 64;
}

CASE(any_bytes_give_registers_that_exist_or_are_unknown) {
  int known = 0;
  disassembler_open();
  for (int i = 0; i < 100000; i++) {
    uint64_t code[3] = {random_bits(), random_bits(), random_bits()};
    if (i % 2) code[0] &= random_bits() | 0xffff0000; /* More fields are valid when they are 0. */
    struct instruction *in = decode(code, sizeof code, i % 4 < 2 ? 32 : 64);
    for (struct instruction *part = in; part && in->op != OP_unknown; part = part->dual) {
      bool sound = is_in_its_file(&part->to) && is_in_its_file(&part->flags);
      for (int n = 0; n < 4; n++) sound &= is_in_its_file(&part->from[n]);
      CHECK(sound, "%s", in->text);
      known++;
    }
    free(in);
  }
  assert_in_range(known, 10000, 200000);
}

int main(void) {
  const struct CMUnitTest cases[] = {
      cmocka_unit_test(any_bytes_give_registers_that_exist_or_are_unknown)};
  return cmocka_run_group_tests(cases, NULL, NULL);
}
