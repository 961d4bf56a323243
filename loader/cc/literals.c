#include "ptx.h"

#include <stdlib.h>
#include <string.h>

#include "util/util.h"

/* LLVM defines a literal as ".global .align 1 .b8 _$_str_$_12[5] = {104, 105};", and leaves out any
 * zeros at its end. */
#define TYPE ".global .align 1 .b8 "
#define NAME "_$_str"
#define POOL "gputime_literals"

/* Pooling a larger one saves next to nothing, and would spell out all its zeros. */
enum { MOST_POOLED_BYTES = 16384 };

struct literal {
  const char *name; /* Points into its definition. */
  size_t size;
  const char *bytes; /* What follows the size there. */
  size_t offset;     /* In the pool. */
  bool stays;        /* It is left out of the pool. */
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

/* Defines the pool, and gives each literal its offset. */
static void write_pool(FILE *out, literals *all) {
  size_t offset = 0;
  fputs(TYPE POOL "[] = {", out);
  EACH (literal, *all) {
    if (literal->stays) continue;
    literal->offset = offset;
    offset += literal->size;
    char *at = (char *)literal->bytes + strspn(literal->bytes, "] =");
    for (size_t i = 0; i < literal->size; i++)
      fprintf(out, "%lu,", *at == '{' || *at == ',' ? strtoul(at + 1, &at, 10) : 0);
  }
  fputs("0};\n", out);
}

/* Sorted by name. */
static literals list_literals(const char *ptx) {
  literals all = {0};
  for (const char *at = ptx; (at = strstr(at, "\n" TYPE NAME));) {
    at += strlen("\n" TYPE);
    if (at[name_size(at)] != '[') continue;
    char *bytes;
    size_t size = strtoul(at + name_size(at) + 1, &bytes, 10);
    PUSH(all, (struct literal){at, size, bytes, .stays = size > MOST_POOLED_BYTES});
  }
  if (all.count) qsort(all.at, all.count, sizeof *all.at, by_name);
  for (const char *at = ptx; all.count && (at = strstr(at + 1, NAME));) {
    struct literal *literal = find(&all, at);
    const char *line = memrchr(ptx, '\n', (size_t)(at - ptx));
    /* Only an instruction, which is indented, can name a place within the pool. Another variable's
     * initializer and debug information cannot. */
    if (literal && literal->name != at && line && (line[1] != '\t' || line[2] == '.'))
      literal->stays = true;
  }
  return all;
}

/* The pool takes the place of the first definition. */
void pool_literals(const char *ptx, FILE *out) {
  literals all = list_literals(ptx);
  bool pooled = false;
  for (const char *at = ptx; all.count && (at = strstr(at + 1, NAME));) {
    const struct literal *literal = find(&all, at);
    if (!literal || literal->stays || at < ptx) continue;
    bool defines = literal->name == at;
    copy_up_to(&ptx, defines ? at - strlen(TYPE) : at, out);
    if (!pooled) write_pool(out, &all);
    pooled = true;
    if (!defines) fprintf(out, POOL "+%zu", literal->offset);
    ptx = defines ? strchrnul(at, '\n') : at + name_size(at);
  }
  fputs(ptx, out);
  free(all.at);
}
