#include "literals.h"

#include <stdlib.h>
#include <string.h>

#include "util/util.h"

/* LLVM writes a literal as TYPE NAME "_$_12[5] = {104, 105};", less any zeros at its end. */
#define TYPE ".global .align 1 .b8 "
#define NAME "_$_str"
#define POOL "gputime_literals"

struct literal {
  const char *name; /* In its definition. */
  size_t offset;
  bool stays; /* Another variable points to it, which cannot be said of part of the pool. */
};
typedef LIST(struct literal) literals;

static size_t name_size(const char *name) { return strspn(name, NAME "0123456789"); }

static int by_name(const void *left, const void *right) {
  const char *a = ((const struct literal *)left)->name, *b = ((const struct literal *)right)->name;
  return (int)name_size(a) - (int)name_size(b) ?: memcmp(a, b, name_size(a));
}

/* The literal whose name starts at `name`, or NULL. */
static struct literal *find(const literals *all, const char *name) {
  if (!strchr(" ([", name[-1])) return NULL;
  return bsearch(&(struct literal){.name = name}, all->at, all->count, sizeof *all->at, by_name);
}

static void write_pool(FILE *out, literals *all) {
  size_t offset = 0;
  fputs(TYPE POOL "[] = {", out);
  EACH (literal, *all) {
    if (literal->stays) continue;
    literal->offset = offset;
    char *at = (char *)literal->name + name_size(literal->name);
    size_t size = strtoul(at + 1, &at, 10);
    at += strspn(at, "] =");
    for (offset += size; size--;)
      fprintf(out, "%lu,", *at == '{' || *at == ',' ? strtoul(at + 1, &at, 10) : 0);
  }
  fputs("0};\n", out);
}

void pool_literals(const char *ptx, FILE *out) {
  literals all = {0};
  for (const char *at = ptx; (at = strstr(at, "\n" TYPE NAME));) {
    at += strlen("\n" TYPE);
    if (at[name_size(at)] == '[') PUSH(all, (struct literal){.name = at});
  }
  if (all.count) qsort(all.at, all.count, sizeof *all.at, by_name);
  for (const char *at = ptx; all.count && (at = strstr(at + 1, NAME));) {
    struct literal *literal = find(&all, at);
    const char *line = memrchr(ptx, '\n', (size_t)(at - ptx));
    /* Instructions are indented; what else names it is an initializer or debug information. */
    if (literal && literal->name != at && line && (line[1] != '\t' || line[2] == '.'))
      literal->stays = true;
  }

  bool pooled = false;
  for (const char *at = ptx; all.count && (at = strstr(at + 1, NAME));) {
    const struct literal *literal = find(&all, at);
    if (!literal || literal->stays) continue;
    bool defines = literal->name == at;
    fwrite(ptx, 1, (size_t)(at - ptx) - (defines ? strlen(TYPE) : 0), out);
    if (!pooled) write_pool(out, &all);
    pooled = true;
    if (!defines) fprintf(out, POOL "+%zu", literal->offset);
    ptx = defines ? strchrnul(at, '\n') : at + name_size(at);
  }
  fputs(ptx, out);
  free(all.at);
}
