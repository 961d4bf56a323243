#include "ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

#define NOTE "// gputime_bounds "

void set_launch_bounds(const char *ptx, FILE *out) {
  for (const char *at = ptx; (at = strstr(at, NOTE)); at++) {
    char *rest;
    unsigned long threads = strtoul(at + strlen(NOTE), &rest, 10), blocks = strtoul(rest, NULL, 10);
    const char *body = at; /* Back to the kernel's opening brace, which starts a line. */
    while (body > ptx && !after(body, "\n{")) body--;
    if (!threads || body == ptx) continue;
    copy_up_to(&ptx, body, out);
    fprintf(out, "\n.maxntid %lu, 1, 1\n.minnctapersm %lu", threads, blocks);
  }
  fputs(ptx, out);
}

void mend_debug_names(const char *ptx, FILE *out) {
  for (const char *at = ptx; (at = strstr(at, "\n.b64 "));) {
    at += strlen("\n.b64 ");
    if (*at == '.') continue; /* This names a section. */
    for (; *(at += strcspn(at, ".\n")) == '.'; ptx = ++at) {
      copy_up_to(&ptx, at, out);
      fputs("_$_", out);
    }
  }
  fputs(ptx, out);
}

/* Whether a word is vprintf or __assertfail, or the name of one of their parameters. */
static bool is_rerouted(const char *word) {
  const char *end = after(word, "vprintf") ?: after(word, "__assertfail");
  return end && (strchr(",\n(", *end) || after(end, "_param_"));
}

/* Puts "gputime_" before each such word. If this PTX defines our functions, the declarations
 * that now name them can no longer be .extern, and become .weak. */
void reroute_printf(const char *ptx, FILE *out) {
  bool is_defined = strstr(ptx, OUR_PRINTF);
  for (const char *at = ptx, *line = ptx; *at; at++) {
    if (*at == '\n') line = at + 1;
    if (!isspace((unsigned char)*at) || !is_rerouted(at + 1)) continue;
    if (is_defined && line >= ptx && after(line, ".extern")) {
      copy_up_to(&ptx, line, out);
      fputs(".weak", out);
      ptx += strlen(".extern");
    }
    copy_up_to(&ptx, at + 1, out);
    fputs("gputime_", out);
  }
  fputs(ptx, out);
}
