/* ptxas works out how much stack an image needs, unless it recurses or calls alloca. Then the size
 * is the loader's choice, and the driver would report an overflow as just another stray access.
 *
 * So each kernel starts by noting where the stack ends. A check in each cycle of calls, and after
 * each alloca, compares the stack pointer with that. On an overflow it tells the host and traps. */
#include "stack.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/launch.h>

#include "call_graph.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* The stack grows downwards. Offsets 0 and 8 of a gputime_stack are `overflowed` and `size`. */
#define NOTE_END                                                                  \
  "\n\t{ .reg .b32 %end, %size; stacksave.u32 %end;"                              \
  " ld.const.u32 %size, [" GPUTIME_STACK_SYMBOL "+8]; sub.s32 %end, %end, %size;" \
  " st.global.b32 [gputime_stack_end], %end; }"

#define CHECK                                                                          \
  "\n\t{ .reg .b32 %top, %end; .reg .b64 %flag; .reg .pred %over; stacksave.u32 %top;" \
  " ld.global.b32 %end, [gputime_stack_end]; setp.lt.s32 %over, %top, %end;"           \
  " @%over ld.const.u64 %flag, [" GPUTIME_STACK_SYMBOL "];"                            \
  " @%over st.volatile.u64 [%flag], 1; @%over membar.sys; @%over trap; }"

/* Bytes of stack beyond the checked end, for saved registers and for unchecked functions. */
enum { LEAST_MARGIN = 4096 };

/* The '}' that closes the first '{' from here on, or NULL. Inline assembly has braces too. */
static const char *closing_brace(const char *at) {
  for (int depth = 0; (at = strpbrk(at, "{}")); at++)
    if (!(depth += *at == '{' ? 1 : -1)) break;
  return at;
}

/* LLVM writes "[.visible] .func [(result)] name(parameters)", and then '{' on a line of its own. */
static void list_functions(struct call_graph *graph, const char *ptx) {
  for (const char *body = ptx, *end; (body = strstr(body, "\n{\n")) && (end = closing_brace(body));
       ptx = body = end) {
    const char *func = NULL, *entry = find_in(ptx, body, ".entry ");
    for (const char *at = ptx; (at = find_in(at, body, ".func ")); at++) func = at;
    bool is_kernel = entry && entry > func;
    if (!is_kernel && !func) continue;
    const char *name = strchr(is_kernel ? entry : func, ' ');
    name += strspn(name, " ");
    if (*name == '(') name = strchrnul(name, ')');
    name += strspn(name, ") ");
    PUSH(graph->functions,
         (struct function){name, strspn(name, NAME_CHARS), body + 1, end, is_kernel});
  }
  graph_index(graph);
}

/* Adds the calls in a stretch of PTX to the graph. `caller` is NULL outside any function. A
 * function that is named anywhere but in a call has had its address taken, and so becomes a callee
 * of `pointer`: a made-up function that stands for the target of every indirect call. */
static void note_names(const struct call_graph *graph, struct function *pointer,
                       struct function *caller, const char *at, const char *end) {
  for (bool in_call = false; at < end; at++) {
    if (*at == ';') in_call = false;
    if (!strchr(" \t{", *at)) continue;
    in_call |= caller && after(at, "\tcall") && !strchr(NAME_CHARS, at[5]);
    size_t size = strspn(at + 1, NAME_CHARS);
    if (!size || !at[1 + size] || !strchr(",;}", at[1 + size])) continue;
    struct function *named = graph_find(graph, at + 1, size);
    if (named) PUSH((in_call ? caller : pointer)->callees, named);
  }
}

/* How much more stack a launch needs than the checks allow. A function takes its frame before its
 * check runs, and a kernel takes its own before it notes the end, so add the largest of each. */
static size_t margin_of(const struct call_graph *graph) {
  size_t largest[2] = {0};
  EACH (function, graph->functions) {
    const char *frame = find_in(function->body, function->end, "__local_depot");
    frame = frame ? strchr(frame, '[') : NULL;
    size_t size = frame ? strtoul(frame + 1, NULL, 10) : 0;
    if (size > largest[function->is_kernel]) largest[function->is_kernel] = size;
  }
  return LEAST_MARGIN + largest[0] + largest[1];
}

/* Copies from `*ptx` to the end of the last check that it adds. */
static void add_checks(const struct call_graph *graph, const char **ptx, FILE *out) {
  const char *header = strstr(*ptx, "\n.address_size"); /* Variables may come only after it. */
  if (!header) return;
  copy_up_to(ptx, strchrnul(header + 1, '\n'), out);
  fprintf(out,
          "\n.visible .const .align 8 .u64 " GPUTIME_STACK_SYMBOL "[3] = {0, 0, %zu};"
          "\n.global .align 4 .b32 gputime_stack_end;",
          margin_of(graph));
  EACH (function, graph->functions) {
    copy_up_to(ptx, function->body + 1, out);
    fputs(function->is_kernel ? NOTE_END : function->is_on_cycle ? CHECK : "", out);
    for (const char *at; (at = find_in(*ptx, function->end, "\talloca."));) {
      copy_up_to(ptx, strchrnul(at, '\n'), out);
      fputs(CHECK, out);
    }
  }
}

void guard_nvidia_stack(const char *ptx, FILE *out) {
  struct call_graph graph = {0};
  struct function pointer = {0};
  list_functions(&graph, ptx);
  bool unbounded = strstr(ptx, "\talloca.");
  const char *outside = ptx;
  EACH (function, graph.functions) {
    note_names(&graph, &pointer, NULL, outside, function->name);
    note_names(&graph, &pointer, function, function->body, outside = function->end);
    if (find_in(function->body, function->end, ".callprototype")) PUSH(function->callees, &pointer);
  }
  unbounded |= graph_mark_cycles(&graph);
  if (unbounded) add_checks(&graph, &ptx, out);
  fputs(ptx, out);
  free((void *)pointer.callees.at);
  graph_free(&graph);
}
