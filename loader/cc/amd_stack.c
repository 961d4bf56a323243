/* The stacks of an AMD GPU's waves lie end to end, so one that overflows silently corrupts the
 * next. This adds a call to a check in libc/arch/amdgcn/stack.c at the start of each function, and
 * after each alloca that takes stack at run time. */
#include "stack.h"

#include <string.h>

#include "call_graph.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-"
#define ALLOCA " = alloca "
#define CHECK_FRAME "void @__gputime_check_frame"
#define CHECK_ALLOCA "void @__gputime_check_alloca"

/* The check reads the stack's size from the dispatch packet. This attribute says that a function
 * does not need the packet's address, so it must go. */
#define NO_PACKET "\"amdgpu-no-dispatch-ptr\""

/* LLVM writes @name, or @"name" if it has odd characters. */
static size_t name_size(const char *name) {
  if (*name != '"') return strspn(name, NAME_CHARS);
  size_t size = 1 + strcspn(name + 1, "\"\n");
  return size + (name[size] == '"');
}

/* Each is "define ... @name(...) ... {" on one line, and ends with '}' on a line of its own. */
static void list_functions(struct call_graph *graph, const char *ir) {
  for (const char *at = ir; (at = strstr(at, "\ndefine "));) {
    const char *body = strchrnul(at + 1, '\n') - 1, *name = find_in(at, body, "@");
    const char *end = strstr(body, "\n}");
    if (!name || !end) return;
    bool is_kernel = find_in(at, name++, " amdgpu_kernel ");
    at = end + 1;
    PUSH(graph->functions, (struct function){name, name_size(name), body, at, is_kernel});
  }
}

/* Adds the calls in a stretch of IR to the graph. `caller` is NULL outside any function. Returns
 * whether the stretch takes some function's address. */
static bool note_calls(const struct call_graph *graph, struct function *caller, const char *at,
                       const char *end) {
  bool takes_address = false;
  while ((at = find_in(at, end, "@"))) {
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
  return after(line, "  %") && find_in(line, end, ALLOCA) &&
         (!is_first_block || find_in(line, end, ", i64 %") || find_in(line, end, ", i32 %"));
}

static bool has_growing_frame(const struct function *function) {
  const char *second_block = find_in(function->body, function->end, "\n\n") ?: function->end;
  for (const char *line = function->body, *end; line < function->end; line = end + 1) {
    end = strchrnul(line, '\n');
    if (grows_frame(line, end, line < second_block)) return true;
  }
  return false;
}

bool amd_stack_is_unbounded(const char *ir) {
  struct call_graph graph = {0};
  list_functions(&graph, ir);
  graph_index(&graph);
  bool unbounded = false;
  EACH (function, graph.functions) {
    unbounded |= has_growing_frame(function) || note_calls(&graph, NULL, ir, function->name - 1) ||
                 note_calls(&graph, function, function->body, function->end);
    ir = function->end;
  }
  unbounded |= graph_mark_cycles(&graph);
  graph_free(&graph);
  return unbounded;
}

/* Writes the check for a line "%name = alloca TYPE[, COUNT], align ...". LLVM works out the size in
 * bytes, as the offset of element COUNT from a null pointer. `number` makes the new name unique. */
static void check_alloca(const char *line, const char *line_end, int number, FILE *out) {
  const char *name_end = find_in(line, line_end, ALLOCA), *type = name_end + strlen(ALLOCA);
  const char *end = find_in(type, line_end, ", align ") ?: line_end;
  const char *comma = memrchr(type, ',', (size_t)(end - type));
  bool has_count = comma && !strchr("]}>", end[-1]);
  fprintf(out, "  %%gputime.size.%d = getelementptr %.*s, ptr null", number,
          (int)((has_count ? comma : end) - type), type);
  has_count ? fprintf(out, "%.*s\n", (int)(end - comma), comma) : fputs(", i64 1\n", out);
  fprintf(out, "  call " CHECK_ALLOCA "(ptr addrspace(5) %.*s, ptr %%gputime.size.%d)\n",
          (int)(name_end - line), line, number);
}

void guard_amd_stack(const char *ir, FILE *out) {
  bool needs_check = false, is_first_block = false;
  int allocas = 0;
  for (const char *line = ir, *end; *line; line = end + !!*end) {
    end = strchrnul(line, '\n');
    if (after(line, "define ")) {
      needs_check = !find_in(line, end, " amdgpu_kernel ") && !find_in(line, end, CHECK_FRAME) &&
                    !find_in(line, end, CHECK_ALLOCA);
      is_first_block = true;
    } else if (line == end) { /* An empty line ends a block. */
      is_first_block = false;
    } else if (needs_check && after(line, "  ")) {
      fputs("  call " CHECK_FRAME "()\n", out);
      needs_check = false;
    } else if (after(line, "attributes #") && find_in(line, end, NO_PACKET)) {
      const char *word = strstr(line, NO_PACKET);
      fwrite(line, 1, (size_t)(word - line), out);
      line = word + strlen(NO_PACKET);
    }
    fprintf(out, "%.*s\n", (int)(end - line), line);
    if (grows_frame(line, end, is_first_block)) check_alloca(line, end, allocas++, out);
  }
  /* They are defined already if the link kept the whole library. */
  if (!strstr(ir, CHECK_FRAME)) fputs("declare hidden " CHECK_FRAME "()\n", out);
  if (!strstr(ir, CHECK_ALLOCA))
    fputs("declare hidden " CHECK_ALLOCA "(ptr addrspace(5), ptr)\n", out);
}
