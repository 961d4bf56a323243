/* The words for a failed assertion. */
#include <stdlib.h>

#include <gputime/abi/test.h>

#include "letter.h"
#include "util/util.h"

struct operand {
  const char *source;
  char *value;
};

static void print_quoted(FILE *out, const char *string) {
  static const char PLAIN[] = "\"\\\n\r\t", ESCAPED[] = "\"\\nrt";
  fputc('"', out);
  for (; *string; string++) {
    const char *special = strchr(PLAIN, *string);
    if (special)
      fprintf(out, "\\%c", ESCAPED[special - PLAIN]);
    else if ((unsigned char)*string < ' ' || *string == 0x7f)
      fprintf(out, "\\x%02X", *string);
    else
      fputc(*string, out);
  }
  fputc('"', out);
}

/* With the fewest digits that read back as the same number. */
static void print_real(FILE *out, double real, bool is_float) {
  char digits[32];
  for (int precision = 6; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, real);
    if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == real) break;
  }
  fputs(digits, out);
}

static char *read_value(struct letter *letter, bool quote) {
  char *value;
  size_t size;
  FILE *out = need(open_memstream(&value, &size));
  uint64_t kind = letter_word(letter);
  gputime_pun word = {.bits = letter_word(letter)};
  switch (kind) {
  case GPUTIME_KIND_BOOL: fputs(word.bits ? "true" : "false", out); break;
  case GPUTIME_KIND_SIGNED: fprintf(out, "%ld", (int64_t)word.bits); break;
  case GPUTIME_KIND_UNSIGNED: fprintf(out, "%lu", word.bits); break;
  case GPUTIME_KIND_FLOAT:
  case GPUTIME_KIND_DOUBLE: print_real(out, word.real, kind == GPUTIME_KIND_FLOAT); break;
  case GPUTIME_KIND_POINTER:
  case GPUTIME_KIND_STRING:
    if (!word.bits)
      fputs("NULL", out);
    else if (kind == GPUTIME_KIND_POINTER)
      fprintf(out, "%#lx", word.bits);
    else if (quote)
      print_quoted(out, letter_text(letter, NULL));
    else
      fputs(letter_text(letter, NULL), out);
    break;
  default: break;
  }
  fclose(out);
  return value;
}

/* "3", or "(3, 1, 0)" if there is more than one axis. */
static void print_place(FILE *out, const char *label, uint64_t index, const uint32_t size[3]) {
  if (size[1] == 1 && size[2] == 1)
    fprintf(out, "%s%lu", label, index);
  else
    fprintf(out, "%s(%lu, %lu, %lu)", label, index % size[0], index / size[0] % size[1],
            index / size[0] / size[1]);
}

static void print_check(FILE *out, uint64_t check, const struct operand *x) {
  static const char *const RELATIONS[] = {"==", "!=", "<", "<=", ">", ">="};
  switch (check) {
  case GPUTIME_CHECK_EQ:
    fputs("Expected equality of these values:\n", out);
    for (int i = 0; i < 2; i++) {
      fprintf(out, "  %s\n", x[i].source);
      if (strcmp(x[i].source, x[i].value) != 0) fprintf(out, "    Which is: %s\n", x[i].value);
    }
    break;
  case GPUTIME_CHECK_NE ... GPUTIME_CHECK_GE:
    fprintf(out, "Expected: (%s) %s (%s), actual: %s vs %s\n", x[0].source, RELATIONS[check],
            x[1].source, x[0].value, x[1].value);
    break;
  case GPUTIME_CHECK_TRUE:
  case GPUTIME_CHECK_FALSE:
    fprintf(out, "Value of: %s\n  Actual: %s\nExpected: %s\n", x[0].source, x[0].value,
            check == GPUTIME_CHECK_TRUE ? "true" : "false");
    break;
  case GPUTIME_CHECK_NEAR:
    fprintf(out, "The difference between %s and %s exceeds %s, where\n", x[0].source, x[1].source,
            x[2].source);
    for (int i = 0; i < 3; i++)
      fprintf(out, "%s evaluates to %s%s\n", x[i].source, x[i].value,
              i == 0   ? ","
              : i == 1 ? ", and"
                       : ".");
    break;
  default:
    if (check == GPUTIME_CHECK_FAIL) fputs("Failed\n", out);
    if (*x[0].value) fprintf(out, "%s\n", x[0].value);
  }
}

enum event_kind print_failure(FILE *out, struct letter *letter, const gputime_shape *shape,
                              uint64_t thread) {
  uint64_t check = letter_word(letter);
  size_t size;
  const char *file = letter_text(letter, NULL), *line = letter_text(letter, &size), *source = line;
  struct operand operands[3];
  for (int i = 0; i < 3; i++) {
    source += strlen(source);
    source += source < line + size;
    operands[i] = (struct operand){source, read_value(letter, check < GPUTIME_CHECK_FAIL)};
  }

  bool skip = check == GPUTIME_CHECK_SKIP;
  fprintf(out, "%s:%s: %s", file, line, skip ? "Skipped" : "Failure");
  if (thread != ONLY_THREAD && !skip) {
    print_place(out, " in block ", thread / gputime_volume(shape->threads), shape->blocks);
    print_place(out, ", thread ", thread % gputime_volume(shape->threads), shape->threads);
  }
  fputc('\n', out);
  print_check(out, check, operands);
  for (int i = 0; i < 3; i++) free(operands[i].value);
  return skip ? EVENT_SKIP : EVENT_FAILURE;
}
