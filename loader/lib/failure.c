/* Reading a failed check from its letter, and putting it in googletest's words: see failure.h. */
#include "failure.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "escape.h"

static void put(FILE *out, const char *string) { fwrite(string, 1, strlen(string), out); }

/* As fprintf(), for output of under 128 bytes. */
__attribute__((format(printf, 2, 3))) static void put_short(FILE *out, const char *format, ...) {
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

static void write_wide(FILE *out, gputime_value value) {
  unsigned __int128 size = (unsigned __int128)value.high << 64 | value.bits;
  if (value.kind == GPUTIME_KIND_WIDE_SIGNED && value.high >> 63) fputc('-', out), size = -size;
  char digits[40] = "", *first = digits + sizeof digits - 1;
  do *--first = (char)('0' + size % 10);
  while (size /= 10);
  put(out, first);
}

void write_value(FILE *out, const struct operand *operand) {
  uint64_t bits = operand->value.bits;
  switch (operand->value.kind) {
  case GPUTIME_KIND_BOOL: put(out, bits ? "true" : "false"); break;
  case GPUTIME_KIND_SIGNED: put_short(out, "%ld", (int64_t)bits); break;
  case GPUTIME_KIND_UNSIGNED: put_short(out, "%lu", bits); break;
  case GPUTIME_KIND_FLOAT:
  case GPUTIME_KIND_DOUBLE: write_real(out, operand->value); break;
  case GPUTIME_KIND_CHARACTER: fputc((char)bits ?: ' ', out); break;
  case GPUTIME_KIND_WIDE_SIGNED:
  case GPUTIME_KIND_WIDE_UNSIGNED: write_wide(out, operand->value); break;
  default:
    if (operand->string)
      write_string(out, operand->string);
    else
      put_short(out, bits ? "%#lx" : "NULL", bits);
  }
}

/* The unread pieces of a letter: see <gputime/abi/failure.h>. Enough zeros follow `end` to finish
 * any piece that was cut off. */
struct pieces {
  char *at, *end;
};

/* After the last piece, this gives ones of GPUTIME_KIND_NONE. */
static struct operand next_piece(struct pieces *pieces) {
  struct operand piece = {""};
  if (pieces->at >= pieces->end || !*pieces->at) return piece;
  piece.value.kind = (unsigned char)*pieces->at++;
  if (piece.value.kind == GPUTIME_KIND_STRING) {
    piece.string = pieces->at;
    pieces->at += strlen(pieces->at) + 1;
  } else {
    memcpy(&piece.value.bits, pieces->at, sizeof piece.value.bits);
    pieces->at += sizeof piece.value.bits;
  }
  return piece;
}

static struct operand next_value(struct pieces *pieces) {
  struct operand piece = next_piece(pieces);
  if (gputime_is_wide(piece.value)) piece.value.high = next_piece(pieces).value.bits;
  return piece;
}

static int operands_of(enum gputime_check check) {
  return check <= GPUTIME_CHECK_GE         ? 2
         : check <= GPUTIME_CHECK_FALSE    ? 1
         : check <= GPUTIME_CHECK_ALLCLOSE ? 3
                                           : 0;
}

static void read_operands(struct failure *failure, struct pieces *pieces) {
  char *sources = (char *)next_piece(pieces).string;
  failure->operand_count = operands_of(failure->check);
  for (int i = 0; i < failure->operand_count; i++) {
    failure->operands[i] = next_value(pieces);
    failure->operands[i].source = strsep(&sources, GPUTIME_AND) ?: "";
  }
  if (failure->check != GPUTIME_CHECK_ALLCLOSE) return;
  failure->misses = next_value(pieces).value.bits;
  failure->worst_index = next_value(pieces).value.bits;
  failure->worst_limit = next_value(pieces);
}

static uint64_t index_in(const uint32_t at[3], const uint32_t size[3]) {
  return ((uint64_t)at[2] * size[1] + at[1]) * size[0] + at[0];
}

static uint64_t thread_at(const gputime_position *at) {
  uint64_t threads = gputime_volume(at->shape.threads);
  if (threads == 1 && gputime_volume(at->shape.blocks) == 1) return ONLY_THREAD;
  return index_in(at->block, at->shape.blocks) * threads + index_in(at->thread, at->shape.threads);
}

void *read_failure(struct failure *failure, const void *letter, size_t size) {
  struct {
    uint32_t what, line;
    gputime_position position;
  } head;
  /* One allocation holds a copy of the letter, zeros, and the user's message. No piece takes more
   * than three times its size when it is written out. */
  size_t padded = size + sizeof head, room = 3 * size + 1;
  char *storage = calloc(padded + room, 1);
  FILE *message = storage ? fmemopen(storage + padded, room, "w") : NULL;
  if (!message) return free(storage), NULL;
  memcpy(&head, memcpy(storage, letter, size), sizeof head);

  struct pieces pieces = {storage + sizeof head, storage + size};
  uint32_t check = head.what % GPUTIME_FATAL;
  *failure = (struct failure){.check = check < GPUTIME_CHECK_HOST ? check : GPUTIME_CHECK_FAIL,
                              .file = next_piece(&pieces).string ?: "",
                              .line = head.line,
                              .is_fatal = head.what & GPUTIME_FATAL,
                              .thread = thread_at(&head.position),
                              .position = head.position,
                              .message = storage + padded};
  read_operands(failure, &pieces);
  for (struct operand part; (part = next_value(&pieces)).value.kind;)
    part.string ? put(message, part.string) : write_value(message, &part);
  fclose(message);
  return storage;
}

/* "3", or "(3, 1, 0)" if there is more than one axis. */
static void write_axes(FILE *out, const char *label, const uint32_t at[3], const uint32_t size[3]) {
  if (size[1] == 1 && size[2] == 1)
    put_short(out, "%s%u", label, at[0]);
  else
    put_short(out, "%s(%u, %u, %u)", label, at[0], at[1], at[2]);
}

static void write_position(FILE *out, const char *label, const gputime_position *at) {
  write_axes(out, label, at->block, at->shape.blocks);
  write_axes(out, ", thread ", at->thread, at->shape.threads);
}

/* Whether the operand is a literal, whose value would only repeat it. */
static bool is_literal(const struct operand *operand) {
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

static void write_misses(FILE *out, const struct failure *failure) {
  put_short(out, "%lu", failure->misses);
  write_phrase(out, " of =2 elements of $0 are not close to those of $1.\n", failure->operands);
  put_short(out, "The worst is at index %lu: ", failure->worst_index);
  write_phrase(out, "=0 vs =1, which may differ by ", failure->operands);
  write_phrase(out, "=0.\n", &failure->worst_limit);
}

static void write_explanation(FILE *out, const struct failure *failure) {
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

  if (failure->check == GPUTIME_CHECK_ALLCLOSE) write_misses(out, failure);
  write_phrase(out, PHRASES[failure->check] ?: "", failure->operands);
  for (int i = 0; i < 2 && failure->check == GPUTIME_CHECK_EQ; i++) {
    const struct operand *operand = &failure->operands[i];
    write_phrase(out, is_literal(operand) ? "  $0\n" : "  $0\n    Which is: =0\n", operand);
  }
  if (*failure->message) put(out, failure->message), fputc('\n', out);
}

void write_failure(FILE *out, const struct failure *failure) {
  bool skip = failure->check == GPUTIME_CHECK_SKIP;
  put(out, failure->file);
  if (failure->line) put_short(out, ":%u", failure->line);
  put(out, skip ? ": Skipped" : ": Failure");
  if (failure->thread != ONLY_THREAD && !skip)
    write_position(out, " in block ", &failure->position);
  fputc('\n', out);
  write_explanation(out, failure);
}

void write_failure_without_line(FILE *out, const struct failure *failure) {
  write_explanation(out, failure);
  write_position(out, "In block ", &failure->position);
}
