#include "ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/files.h"

#define NOTE "// gputime_bounds "

void rewrite_ptx(const char *path, ptx_pass *pass) {
  char *ptx = read_file(path, &(size_t){0});
  FILE *out = create_file(path);
  pass(ptx, out);
  close_file(out, path);
  free(ptx);
}

void set_launch_bounds(const char *ptx, FILE *out) {
  for (const char *at = ptx; (at = strstr(at, NOTE)); at++) {
    char *rest;
    unsigned long threads = strtoul(at + strlen(NOTE), &rest, 10), blocks = strtoul(rest, NULL, 10);
    const char *body = at; /* Only a function's own brace starts a line. */
    while (body > ptx && !after(body, "\n{")) body--;
    if (!threads || body == ptx) continue;
    fwrite(ptx, 1, (size_t)(body - ptx), out);
    fprintf(out, "\n.maxntid %lu, 1, 1\n.minnctapersm %lu", threads, blocks);
    ptx = body;
  }
  fputs(ptx, out);
}

static bool has_our_printf(const char *ptx) { return strstr(ptx, " gputime_vprintf("); }

/* Whether a word is one of the two names, or that of one of their parameters. */
static bool is_rerouted(const char *word) {
  const char *end = after(word, "vprintf") ?: after(word, "__assertfail");
  return end && (strchr(",\n(", *end) || after(end, "_param_"));
}

/* Puts "gputime_" before each such word. If the PTX defines the new names, the old declarations
 * become theirs. */
void reroute_printf_for_link(const char *ptx, FILE *out) {
  bool is_defined = has_our_printf(ptx);
  for (const char *at = ptx, *line = ptx; *at; at++) {
    if (*at == '\n') line = at + 1;
    if (!isspace((unsigned char)*at) || !is_rerouted(at + 1)) continue;
    if (is_defined && after(line, ".extern")) {
      fprintf(out, "%.*s.weak", (int)(line - ptx), ptx);
      ptx = after(line, ".extern");
    }
    fprintf(out, "%.*sgputime_", (int)(at + 1 - ptx), ptx);
    ptx = at + 1;
  }
  fputs(ptx, out);
}

void reroute_printf(const char *ptx, FILE *out) {
  has_our_printf(ptx) ? reroute_printf_for_link(ptx, out) : (void)fputs(ptx, out);
}
