/* The stacks of an AMD GPU's waves lie end to end, so one that overflows spoils its neighbour's in
 * silence. Each function, and each alloca, is made to call libc/arch/amdgcn/stack.c. */
#include "stack.h"

#include <string.h>

#include "call_graph.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-"
#define CHECK_FRAME "void @__gputime_check_frame"
#define CHECK_ALLOCA "void @__gputime_check_alloca"

/* The check reads the stack's size from the launch's packet, so every function must pass that on.
 */
#define NO_PACKET "\"amdgpu-no-dispatch-ptr\""

static bool has(const char *start, const char *end, const char *word) {
  return memmem(start, (size_t)(end - start), word, strlen(word));
}

/* LLVM writes @name, or @"name" if it has odd characters. */
static size_t name_size(const char *name) {
  return *name == '"' ? strcspn(name + 1, "\"") + 2 : strspn(name, NAME_CHARS);
}

/* Each is "define ... @name(...) ... {" on one line, and ends with '}' on a line of its own. */
static void list_functions(struct call_graph *graph, const char *ir) {
  for (const char *at = ir; (at = strstr(at, "\ndefine "));) {
    const char *name = strchr(at, '@') + 1, *body = strchr(name, '\n') - 1;
    bool is_kernel = has(at, name, " amdgpu_kernel ");
    at = strstr(body, "\n}") + 1;
    PUSH(graph->functions, (struct function){name, name_size(name), body, at, is_kernel});
  }
  graph_index(graph);
}

/* Notes the calls in a stretch of text. Returns whether it takes some function's address. */
static bool note_calls(const struct call_graph *graph, struct function *caller, const char *at,
                       const char *end) {
  bool takes_address = false;
  while ((at = memchr(at, '@', (size_t)(end - at)))) {
    size_t size = name_size(++at);
    struct function *named = graph_find(graph, at, size);
    if (!named || named->is_kernel) continue;
    if (at[size] != '(') takes_address = true;
    if (at[size] == '(' && caller) PUSH(caller->callees, named);
  }
  return takes_address;
}

/* Whether a line takes stack at run time: it is an alloca whose count is a variable, as in
 * "alloca i8, i64 %size", or that comes after its function's first block. */
static bool grows_frame(const char *line, const char *end, bool is_first_block) {
  return after(line, "  %") && has(line, end, " = alloca ") &&
         (!is_first_block || has(line, end, ", i64 %") || has(line, end, ", i32 %"));
}

static bool calls_without_bound(const char *ir) {
  struct call_graph graph = {0};
  list_functions(&graph, ir);
  bool unbounded = false;
  EACH (function, graph.functions) {
    unbounded |= note_calls(&graph, NULL, ir, function->name - 1) ||
                 note_calls(&graph, function, function->body, function->end);
    ir = function->end;
  }
  unbounded |= graph_mark_cycles(&graph);
  graph_free(&graph);
  return unbounded;
}

/* For "%name = alloca TYPE[, COUNT], align ...". LLVM works out the size, as an offset from null.
 */
static void check_alloca(const char *line, int number, FILE *out) {
  const char *name_end = strstr(line, " = alloca "), *type = name_end + strlen(" = alloca ");
  const char *end = strstr(type, ", align "), *comma = memrchr(type, ',', (size_t)(end - type));
  bool has_count = comma && !strchr("]}>", end[-1]);
  fprintf(out, "  %%gputime.size.%d = getelementptr %.*s, ptr null", number,
          (int)((has_count ? comma : end) - type), type);
  has_count ? fprintf(out, "%.*s\n", (int)(end - comma), comma) : fputs(", i64 1\n", out);
  fprintf(out, "  call " CHECK_ALLOCA "(ptr addrspace(5) %.*s, ptr %%gputime.size.%d)\n",
          (int)(name_end - line), line, number);
}

bool guard_amd_stack(const char *ir, FILE *out) {
  bool needs_check = false, is_first_block = false;
  int allocas = 0;
  for (const char *line = ir, *end; *line; line = end + !!*end) {
    end = strchrnul(line, '\n');
    if (after(line, "define ")) {
      needs_check = !has(line, end, " amdgpu_kernel ") && !has(line, end, CHECK_FRAME) &&
                    !has(line, end, CHECK_ALLOCA);
      is_first_block = true;
    } else if (line == end) {
      is_first_block = false;
    } else if (needs_check && after(line, "  ")) {
      fputs("  call " CHECK_FRAME "()\n", out);
      needs_check = false;
    } else if (after(line, "attributes #") && has(line, end, NO_PACKET)) {
      const char *word = strstr(line, NO_PACKET);
      fwrite(line, 1, (size_t)(word - line), out);
      line = word + strlen(NO_PACKET);
    }
    fprintf(out, "%.*s\n", (int)(end - line), line);
    if (grows_frame(line, end, is_first_block)) check_alloca(line, allocas++, out);
  }
  /* A link that keeps the whole library has them already. */
  if (!strstr(ir, CHECK_FRAME)) fputs("declare hidden " CHECK_FRAME "()\n", out);
  if (!strstr(ir, CHECK_ALLOCA))
    fputs("declare hidden " CHECK_ALLOCA "(ptr addrspace(5), ptr)\n", out);
  return allocas || calls_without_bound(ir);
}
