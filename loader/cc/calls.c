#include "ptx.h"

#include <string.h>

/* LLVM writes "NAME : .callprototype ...;" and then "call (result), %rd7, (arguments), NAME;". */
void hide_call_targets(const char *ptx, FILE *out) {
  for (const char *at = ptx; (at = strstr(at, ".callprototype")) && (at = strstr(at, "\tcall"));) {
    const char *pointer = at + strcspn(at, "%;");
    if (strncmp(pointer, "%rd", 3) != 0) continue;
    int size = (int)strspn(pointer, "%rd0123456789");
    copy_up_to(&ptx, at, out);
    fprintf(out, "\tmax.u64 %.*s, %.*s, 1;\n", size, pointer, size, pointer);
  }
  fputs(ptx, out);
}
