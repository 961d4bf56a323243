/* Does a device's scanf with the host's C library. That cannot be given a list of pointers at run
 * time, so it gets one conversion at a time. */
#include "scanf.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/launch.h>

#include "util/util.h"

struct scanner {
  FILE *in, *out;
  size_t long_double_size; /* On the device. */
  uint64_t used;           /* The characters read so far, for %n. */
  int assigned;            /* The conversions that have stored a value. */
  bool ended;              /* The input ran out. */
};

struct conversion {
  const char *type, *end; /* `type` is its letter, or the '[' of a set. */
  bool is_skipped;        /* It has a '*'. */
  int width;
  size_t size; /* Of the number that it stores; 0 for text. */
};

static size_t integer_size(const char *length, size_t letters) {
  return !letters ? sizeof(int) : *length != 'h' ? sizeof(long) : letters == 1 ? sizeof(short) : 1;
}

/* Reads the conversion that starts at a '%'. Returns false if it is none that we support. */
static bool read_conversion(const char *at, size_t long_double_size, struct conversion *c) {
  at += 1 + (c->is_skipped = at[1] == '*');
  for (c->width = 0; *at >= '0' && *at <= '9' && c->width < 1 << 24; at++)
    c->width = c->width * 10 + (*at - '0');
  size_t letters = strspn(at, "hljztL");
  c->type = c->end = at + letters;
  if (!*c->type || letters > 2) return false;
  c->size = 0;
  if (strchr("diouxXn", *c->type)) c->size = integer_size(at, letters);
  if (strchr("aAeEfFgG", *c->type))
    c->size = !letters ? sizeof(float) : *at == 'L' ? long_double_size : sizeof(double);
  if (*c->type == 'p') c->size = sizeof(void *);
  if (*c->type == '[') { /* A ']' that comes first is a member. */
    const char *first = c->type + 1 + (c->type[1] == '^');
    if (!*first || !(c->end = strchr(first + 1, ']'))) return false;
  }
  c->end++;
  return c->size || (!letters && strchr("cs[", *c->type));
}

/* Runs a format that stores at most one value and ends with %n, and frees it. Returns
 * the characters that it read, or -1 if the input did not match. */
static int scan_one(struct scanner *scanner, char *format, void *value) {
  int used = -1;
  int result =
      value ? fscanf(scanner->in, format, value, &used) : fscanf(scanner->in, format, &used);
  free(format);
  scanner->ended = result == EOF;
  if (used > 0) scanner->used += (uint64_t)used;
  return used;
}

/* Adds to the reply what the device is to store through its next pointer. */
static void store(struct scanner *scanner, const void *bytes, uint64_t size) {
  fwrite(&size, sizeof size, 1, scanner->out);
  fwrite(bytes, 1, size, scanner->out);
}

/* The length modifier for the host's scanf. Integers are read as long, and their low bytes are
 * kept. For text, "m" has the C library allocate the buffer. */
static const char *length_for(const struct conversion *c) {
  if (!c->size) return "m";
  if (strchr("diouxX", *c->type)) return "l";
  return *c->type == 'p' || c->size == sizeof(float) ? "" : c->size == sizeof(double) ? "l" : "L";
}

static bool convert(struct scanner *scanner, const struct conversion *c) {
  if (*c->type == 'n') {
    if (!c->is_skipped) store(scanner, &scanner->used, c->size);
    return true;
  }
  union {
    long double number;
    char *text;
  } value;
  memset(&value, 0, sizeof value);
  int used = scan_one(
      scanner, text("%%%.0d%s%.*s%%n", c->width, length_for(c), (int)(c->end - c->type), c->type),
      &value);
  if (used < 0) return false;
  if (!c->is_skipped && c->size) store(scanner, &value, c->size);
  if (!c->is_skipped && !c->size)
    store(scanner, value.text, *c->type == 'c' ? (size_t)used : strlen(value.text) + 1);
  if (!c->size) free(value.text);
  scanner->assigned += !c->is_skipped;
  return true;
}

static const char *scan_all(struct scanner *scanner, const char *format) {
  for (struct conversion c; *format; format = c.end) {
    const char *percent = strchrnul(format, '%');
    while (*percent && percent[1] == '%') percent = strchrnul(percent + 2, '%');
    if (percent != format &&
        scan_one(scanner, text("%.*s%%n", (int)(percent - format), format), NULL) < 0)
      break;
    if (!*percent) break;
    if (!read_conversion(percent, scanner->long_double_size, &c)) return percent;
    if (!convert(scanner, &c)) break;
  }
  return NULL;
}

const char *scan_formatted(FILE *out, struct letter *letter, int *result) {
  uint64_t stream = letter_word(letter);
  struct scanner scanner = {stdin, out};
  scanner.long_double_size = letter_word(letter) == 8 ? sizeof(double) : sizeof(long double);
  size_t size;
  const char *format = letter_text(letter, NULL), *input = letter_text(letter, &size);
  /* Any stream but stdin reads the letter's text. That is empty if the program passed stdout or
   * stderr, which therefore give EOF. */
  if (stream != GPUTIME_STDIN) scanner.in = need(fmemopen((char *)input, size, "r"));
  const char *unsupported = scan_all(&scanner, format);
  if (scanner.in != stdin) fclose(scanner.in);
  store(&scanner, "", 0);
  *result = scanner.ended && !scanner.assigned ? EOF : scanner.assigned;
  return unsupported;
}
