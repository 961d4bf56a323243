#include "failure.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"

struct failure read_failure(struct letter letter, uint64_t thread, gputime_shape shape) {
  uint64_t check = letter_word(&letter);
  struct failure failure = {.check = check < GPUTIME_CHECK_HOST ? check : GPUTIME_CHECK_FAIL,
                            .file = letter_text(&letter, NULL),
                            .thread = thread,
                            .shape = shape};
  size_t size;
  const char *sources = letter_text(&letter, &size), *source = sources;
  failure.line = (unsigned)strtoul(sources, NULL, 10);
  for (struct operand *x = failure.operands; x < failure.operands + MOST_OPERANDS; x++) {
    source += strlen(source);
    source += source < sources + size;
    x->source = source;
    x->value.kind = (enum gputime_kind)letter_word(&letter);
    x->value.bits = letter_word(&letter);
    if (x->value.kind == GPUTIME_KIND_STRING && x->value.bits)
      x->string = letter_text(&letter, NULL);
    failure.operand_count += x->value.kind != GPUTIME_KIND_NONE;
  }

  /* FAIL() and GTEST_SKIP() send their message in place of operands. */
  bool has_operands = failure.check < GPUTIME_CHECK_FAIL;
  failure.message = has_operands ? "" : failure.operands[0].string ?: "";
  if (!has_operands) failure.operand_count = 0;
  return failure;
}

static void put(FILE *out, const char *string) { fwrite(string, 1, strlen(string), out); }

/* For what is sure to be short. */
__attribute__((format(printf, 2, 3))) static void put_numbers(FILE *out, const char *format, ...) {
  char line[128];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  put(out, line);
}

static void write_real(FILE *out, gputime_value value) {
  bool is_float = value.kind == GPUTIME_KIND_FLOAT;
  float narrow;
  memcpy(&narrow, &(uint32_t){(uint32_t)value.bits}, sizeof narrow);
  double real = is_float ? narrow : (gputime_pun){.bits = value.bits}.real;
  char digits[32];
  for (int precision = 6; precision <= 17; precision++) {
    snprintf(digits, sizeof digits, "%.*g", precision, real);
    if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == real) break;
  }
  put(out, digits);
}

static void write_string(FILE *out, const char *string) {
  char *quoted = malloc(ESCAPED_SIZE(strlen(string)));
  if (quoted) escape(quoted, string, strlen(string), ESCAPE_QUOTED);
  fputc('"', out), put(out, quoted ?: string), fputc('"', out);
  free(quoted);
}

void write_value(FILE *out, const struct operand *operand) {
  uint64_t bits = operand->value.bits;
  switch (operand->value.kind) {
  case GPUTIME_KIND_BOOL: put(out, bits ? "true" : "false"); break;
  case GPUTIME_KIND_SIGNED: put_numbers(out, "%ld", (int64_t)bits); break;
  case GPUTIME_KIND_UNSIGNED: put_numbers(out, "%lu", bits); break;
  case GPUTIME_KIND_FLOAT:
  case GPUTIME_KIND_DOUBLE: write_real(out, operand->value); break;
  default:
    if (operand->string)
      write_string(out, operand->string);
    else
      put_numbers(out, bits ? "%#lx" : "NULL", bits);
  }
}

/* "3", or "(3, 1, 0)" if there is more than one axis. */
static void write_position(FILE *out, const char *label, uint64_t index, const uint32_t size[3]) {
  if (size[1] == 1 && size[2] == 1)
    put_numbers(out, "%s%lu", label, index);
  else
    put_numbers(out, "%s(%lu, %lu, %lu)", label, index % size[0], index / size[0] % size[1],
                index / size[0] / size[1]);
}

/* Whether the operand is a literal, whose value would only repeat it. */
static bool speaks_for_itself(const struct operand *operand) {
  char *value = NULL;
  size_t size;
  FILE *out = open_memstream(&value, &size);
  if (!out) return false;
  write_value(out, operand);
  bool same = !fclose(out) && !strcmp(value, operand->source);
  free(value);
  return same;
}

/* In a phrase, $ and a digit stand for that operand's source, and = and a digit for its value. */
static void write_phrase(FILE *out, const char *phrase, const struct operand *operands) {
  for (; *phrase; phrase++) {
    bool numbered = phrase[1] >= '0' && phrase[1] < '0' + MOST_OPERANDS;
    if (*phrase == '$' && numbered)
      put(out, operands[*++phrase - '0'].source);
    else if (*phrase == '=' && numbered)
      write_value(out, &operands[*++phrase - '0']);
    else
      fputc(*phrase, out);
  }
}

void write_failure(FILE *out, const struct failure *failure) {
  static const char NEAR_PHRASE[] =
      "The difference between $0 and $1 exceeds $2, where\n"
      "$0 evaluates to =0,\n$1 evaluates to =1, and\n$2 evaluates to =2.\n";
  static const char *const PHRASES[GPUTIME_CHECK_HOST + 1] = {
      [GPUTIME_CHECK_EQ] = "Expected equality of these values:\n",
      [GPUTIME_CHECK_NE] = "Expected: ($0) != ($1), actual: =0 vs =1\n",
      [GPUTIME_CHECK_LT] = "Expected: ($0) < ($1), actual: =0 vs =1\n",
      [GPUTIME_CHECK_LE] = "Expected: ($0) <= ($1), actual: =0 vs =1\n",
      [GPUTIME_CHECK_GT] = "Expected: ($0) > ($1), actual: =0 vs =1\n",
      [GPUTIME_CHECK_GE] = "Expected: ($0) >= ($1), actual: =0 vs =1\n",
      [GPUTIME_CHECK_TRUE] = "Value of: $0\n  Actual: =0\nExpected: true\n",
      [GPUTIME_CHECK_FALSE] = "Value of: $0\n  Actual: =0\nExpected: false\n",
      [GPUTIME_CHECK_NEAR] = NEAR_PHRASE,
      [GPUTIME_CHECK_FAIL] = "Failed\n"};

  bool skip = failure->check == GPUTIME_CHECK_SKIP;
  put(out, failure->file);
  if (failure->line) put_numbers(out, ":%u", failure->line);
  put(out, skip ? ": Skipped" : ": Failure");
  if (failure->thread != ONLY_THREAD && !skip) {
    uint64_t threads = gputime_volume(failure->shape.threads);
    write_position(out, " in block ", failure->thread / threads, failure->shape.blocks);
    write_position(out, ", thread ", failure->thread % threads, failure->shape.threads);
  }
  fputc('\n', out);

  write_phrase(out, PHRASES[failure->check] ?: "", failure->operands);
  for (int i = 0; i < 2 && failure->check == GPUTIME_CHECK_EQ; i++) {
    const struct operand *operand = &failure->operands[i];
    write_phrase(out, speaks_for_itself(operand) ? "  $0\n" : "  $0\n    Which is: =0\n", operand);
  }
  if (*failure->message) put(out, failure->message), fputc('\n', out);
}
