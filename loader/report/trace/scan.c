/* A streaming reader of JSON that splits a trace into events, and each event into members. */
#include "scan.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define CHUNK_SIZE (256 << 10)
/* The most brackets that may be open at once in a value. */
#define DEEPEST 256

/* The scanner checks the syntax of the file and of each event. Inside their values it checks only
 * that quotes and brackets pair up, because profilers write NaN and raw bytes there. */
struct scanner {
  const char *at, *end; /* What is left of the text in memory. */
  gzFile file;          /* NULL if all the text is in memory. */
  char *chunk;
  size_t line; /* For messages. */
};

/* The next byte, which it does not consume, or EOF. */
static int peek(struct scanner *scanner) {
  if (!scanner->at || scanner->at == scanner->end) {
    int size = scanner->file ? gzread(scanner->file, scanner->chunk, CHUNK_SIZE) : 0;
    if (size <= 0) return EOF;
    scanner->at = scanner->chunk;
    scanner->end = scanner->chunk + size;
  }
  return (unsigned char)*scanner->at;
}

/* Skips white space, and then does the same. */
static int peek_word(struct scanner *scanner) {
  int next;
  for (; (next = peek(scanner)) == ' ' || next == '\n' || next == '\r' || next == '\t';
       scanner->at++)
    scanner->line += next == '\n';
  return next;
}

/* Consumes white space, and then `byte` if that comes next. Returns whether it did. */
static bool skip(struct scanner *scanner, int byte) {
  return peek_word(scanner) == byte && ++scanner->at;
}

static void append(struct object *object, char byte) { PUSH(object->text, byte); }

/* The byte must have been peeked at. */
static void copy_byte(struct scanner *scanner, struct object *to) { append(to, *scanner->at++); }

/* Copies bytes for as long as they pass the test. Returns the first that does not, or EOF. */
static inline int copy_while(struct scanner *scanner, struct object *to, bool (*test)(int byte)) {
  int next;
  while ((next = peek(scanner)) != EOF && test(next)) {
    const char *start = scanner->at, *stop = start + 1;
    while (stop < scanner->end && test((unsigned char)*stop)) stop++;
    APPEND(to->text, start, (size_t)(stop - start));
    scanner->at = stop;
  }
  return next;
}

static bool is_plain_in_string(int byte) { return byte && byte != '"' && byte != '\\'; }

/* Starts after the opening quote. It consumes the closing one, but does not copy it. */
static bool copy_string(struct scanner *scanner, struct object *to) {
  int next;
  while ((next = copy_while(scanner, to, is_plain_in_string)) == '\\') {
    copy_byte(scanner, to);
    if (peek(scanner) <= 0) return false;
    copy_byte(scanner, to);
  }
  return next == '"' && ++scanner->at;
}

/* Whether the byte can be part of a number, or of a word such as true or NaN. */
static bool is_bare(int byte) { return isalnum(byte) || byte == '.' || byte == '-' || byte == '+'; }

/* Copies one value without its white space, and puts a zero after it. */
static bool copy_value(struct scanner *scanner, struct object *to) {
  char closers[DEEPEST];
  size_t depth = 0;
  do {
    int next = peek_word(scanner);
    if (next == '"') {
      copy_byte(scanner, to);
      if (!copy_string(scanner, to)) return false;
      append(to, '"');
    } else if (is_bare(next)) {
      copy_while(scanner, to, is_bare);
    } else {
      if ((next == '{' || next == '[') && depth < DEEPEST)
        closers[depth++] = next == '{' ? '}' : ']';
      else if (depth && next == closers[depth - 1])
        depth--;
      else if (!depth || (next != ',' && next != ':'))
        return false;
      copy_byte(scanner, to);
    }
  } while (depth);
  append(to, 0);
  return true;
}

static bool copy_key(struct scanner *scanner, struct object *to) {
  PUSH(to->starts, to->text.count);
  bool whole = skip(scanner, '"') && copy_string(scanner, to);
  append(to, 0);
  return whole && skip(scanner, ':');
}

static bool read_object(struct scanner *scanner, struct object *object) {
  object->starts.count = object->text.count = 0;
  if (!skip(scanner, '{')) return false;
  if (skip(scanner, '}')) return true;
  do
    if (!copy_key(scanner, object) || !copy_value(scanner, object)) return false;
  while (skip(scanner, ','));
  return skip(scanner, '}');
}

void split_object(struct object *object, const char *value) {
  struct scanner scanner = {value, value + strlen(value)};
  if (!read_object(&scanner, object)) object->starts.count = 0;
}

void free_object(struct object *object) {
  free(object->starts.at);
  free(object->text.at);
  *object = (struct object){0};
}

const char *key_at(const struct object *object, size_t index) {
  return object->text.at + object->starts.at[index];
}

const char *value_at(const struct object *object, size_t index) {
  return strchr(key_at(object, index), 0) + 1;
}

const char *value_of(const struct object *object, const char *key) {
  for (size_t i = 0; i < object->starts.count; i++)
    if (*key_at(object, i) == *key && !strcmp(key_at(object, i), key)) return value_at(object, i);
  return "";
}

bool has_string(const struct object *object, const char *key, const char *string) {
  const char *value = value_of(object, key);
  return *value == '"' && !strcmp(after(value + 1, string) ?: "", "\"");
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* The usual form of a time: up to 15 digits, and perhaps a point and up to three more. Returns
 * false for any other. It is many times faster than strtold(). */
static bool read_plain_time(const char *at, int64_t *ns) {
  const char *start = at;
  int64_t sum = 0;
  for (; is_digit(*at) && at - start < 15; at++) sum = 10 * sum + (*at - '0');
  if (at == start) return false;
  bool has_point = *at == '.';
  at += has_point;
  for (int i = 0; i < 3; i++) sum = 10 * sum + (has_point && is_digit(*at) ? *at++ - '0' : 0);
  if (!*at) *ns = sum;
  return !*at;
}

/* A long double holds any 64-bit count of nanoseconds. Some writers put times in quotes. */
bool time_of(const struct object *object, const char *key, int64_t *ns) {
  const char *value = value_of(object, key);
  if (read_plain_time(value, ns)) return true;
  char *end;
  value += *value == '"';
  long double exact_ns = 1000 * strtold(value, &end);
  if (end == value || (*end && *end != '"') || !(fabsl(exact_ns) < LATEST_NS)) return false;
  *ns = llroundl(exact_ns);
  return true;
}

/* Reads the array of events. A comma may follow the last one, as some writers leave it. */
static bool read_events(struct scanner *scanner, event_visitor *visit, void *context) {
  struct object event = {0};
  bool ok = skip(scanner, '[');
  while (ok && !skip(scanner, ']')) {
    ok = read_object(scanner, &event) && (skip(scanner, ',') || peek_word(scanner) == ']');
    if (ok) visit(context, &event);
  }
  free_object(&event);
  return ok;
}

/* A trace is an array of events, or an object with one under "traceEvents". Sets `found` on
 * reaching that array. */
static bool read_trace(struct scanner *scanner, event_visitor *visit, void *context,
                       struct object *rest, bool *found) {
  if (skip(scanner, 0xef) && !(skip(scanner, 0xbb) && skip(scanner, 0xbf))) return false; /* BOM */
  if (peek_word(scanner) == '[') return (*found = true) && read_events(scanner, visit, context);
  if (!skip(scanner, '{')) return false;
  do {
    if (!copy_key(scanner, rest)) return false;
    bool events = !strcmp(key_at(rest, rest->starts.count - 1), "traceEvents");
    *found |= events;
    rest->starts.count -= events;
    if (!(events ? read_events(scanner, visit, context) : copy_value(scanner, rest))) return false;
  } while (skip(scanner, ','));
  return skip(scanner, '}');
}

bool scan_trace(const char *path, event_visitor *visit, void *context, struct object *rest,
                gputime_error *error) {
  struct scanner scanner = {.file = gzopen(path, "re"), .line = 1};
  if (!scanner.file) return fail(error, GPUTIME_FAILED, "%s: %s", path, strerror(errno));
  scanner.chunk = need(malloc(CHUNK_SIZE));
  struct object unwanted = {0};
  bool found = false, whole = read_trace(&scanner, visit, context, rest ?: &unwanted, &found);
  bool ended = peek_word(&scanner) == EOF;
  int status;
  const char *cause = gzerror(scanner.file, &status); /* It begins with the path. */
  if (status != Z_OK)
    fail(error, GPUTIME_FAILED, "%s", cause);
  else if (!found)
    fail(error, GPUTIME_INVALID, "%s: it is not a trace: those are JSON, with \"traceEvents\"",
         path);
  else if (!whole && ended)
    fail(error, GPUTIME_INVALID, "%s: the trace is cut short; is it still being written?", path);
  else if (!whole || !ended)
    fail(error, GPUTIME_INVALID, "%s:%zu: it is not a trace, or it is damaged here", path,
         scanner.line);
  gzclose(scanner.file);
  free(scanner.chunk);
  free_object(&unwanted);
  return status == Z_OK && found && whole && ended;
}
