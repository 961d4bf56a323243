/* ptxas sizes the stack of an image that does not recurse. Any other gets the driver's 1 KiB, and
 * the driver reports an overflow as it does any stray access. So the code must notice first.
 *
 * Each kernel notes where the stack must end. A check on each cycle of calls, and after each
 * alloca, tells the host and traps. */
#include "stack.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/launch.h>

#include "util/util.h"

#define NAME_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

#define NOTE_END                                                                  \
  "\n\t{ .reg .b32 %end, %size; stacksave.u32 %end;"                              \
  " ld.const.u32 %size, [" GPUTIME_STACK_SYMBOL "+8]; sub.s32 %end, %end, %size;" \
  " st.global.b32 [gputime_stack_end], %end; }"

#define CHECK                                                                          \
  "\n\t{ .reg .b32 %top, %end; .reg .b64 %flag; .reg .pred %over; stacksave.u32 %top;" \
  " ld.global.b32 %end, [gputime_stack_end]; setp.lt.s32 %over, %top, %end;"           \
  " @%over ld.const.u64 %flag, [" GPUTIME_STACK_SYMBOL "];"                            \
  " @%over st.volatile.u64 [%flag], 1; @%over membar.sys; @%over trap; }"

/* Room beyond the last check, for saved registers and the calls that lead to no cycle. */
enum { LEAST_MARGIN = 4096 };

struct function {
  const char *name, *body, *end; /* The body runs from its '{' to its '}'. */
  bool is_kernel, is_checked;
  enum { UNSEEN, ON_PATH, DONE } state;
  LIST(struct function *) callees;
};

struct program {
  LIST(struct function) functions; /* In the order of the file. */
  LIST(struct function *) by_name;
  struct function pointer; /* Stands for a call through a pointer: it calls all that may be. */
};

static int compare_names(const void *left, const void *right) {
  const char *a = (*(struct function *const *)left)->name,
             *b = (*(struct function *const *)right)->name;
  size_t size = strspn(a, NAME_CHARS);
  return (int)size - (int)strspn(b, NAME_CHARS) ?: memcmp(a, b, size);
}

static const char *find_in(const char *start, const char *end, const char *word) {
  return memmem(start, (size_t)(end - start), word, strlen(word));
}

/* The '}' that closes the first '{' from here on, or NULL. Inline assembly has braces too. */
static const char *closing_brace(const char *at) {
  for (int depth = 0; (at = strpbrk(at, "{}")); at++)
    if (!(depth += *at == '{' ? 1 : -1)) break;
  return at;
}

/* LLVM writes "[.visible] .func [(result)] name(parameters)", and then '{' on a line of its own. */
static void list_functions(struct program *program, const char *ptx) {
  for (const char *body = ptx, *end; (body = strstr(body, "\n{\n")) && (end = closing_brace(body));
       ptx = body = end) {
    const char *func = NULL, *entry = find_in(ptx, body, ".entry ");
    for (const char *at = ptx; (at = find_in(at, body, ".func ")); at++) func = at;
    bool is_kernel = entry && entry > func;
    if (!is_kernel && !func) continue;
    const char *name = strchr(is_kernel ? entry : func, ' ');
    name += strspn(name, " ");
    if (*name == '(') name = strchrnul(name, ')');
    PUSH(program->functions,
         (struct function){name + strspn(name, ") "), body + 1, end, is_kernel});
  }
  EACH (function, program->functions) PUSH(program->by_name, function);
  if (program->by_name.count)
    qsort((void *)program->by_name.at, program->by_name.count, sizeof(void *), compare_names);
}

/* A function that is named in a call is the caller's callee. Named elsewhere, its address is taken.
 */
static void note_names(struct program *program, struct function *caller, const char *at,
                       const char *end) {
  for (bool in_call = false; at < end; at++) {
    if (*at == ';') in_call = false;
    if (!strchr(" \t{", *at)) continue;
    in_call |= caller && after(at, "\tcall") && !strchr(NAME_CHARS, at[5]);
    size_t size = strspn(at + 1, NAME_CHARS);
    if (!size || !at[1 + size] || !strchr(",;}", at[1 + size])) continue;
    struct function *key = &(struct function){at + 1};
    struct function **found =
        (struct function **)bsearch((void *)&key, (void *)program->by_name.at,
                                    program->by_name.count, sizeof(void *), compare_names);
    if (found) PUSH((in_call ? caller : &program->pointer)->callees, *found);
  }
}

/* Every cycle has a call that leads back onto the path of this search. Returns whether any did. */
static bool mark_cycles(struct function *function) { // NOLINT(misc-no-recursion)
  bool found = false;
  function->state = ON_PATH;
  EACH (callee, function->callees) {
    if ((*callee)->state == ON_PATH) found = function->is_checked = (*callee)->is_checked = true;
    if ((*callee)->state == UNSEEN) found |= mark_cycles(*callee);
  }
  function->state = DONE;
  return found;
}

/* A frame is used before its check runs, and a kernel's lies above what is measured. */
static size_t margin_of(const struct program *program) {
  size_t largest[2] = {0};
  EACH (function, program->functions) {
    const char *frame = find_in(function->body, function->end, "__local_depot");
    frame = frame ? strchr(frame, '[') : NULL;
    size_t size = frame ? strtoul(frame + 1, NULL, 10) : 0;
    if (size > largest[function->is_kernel]) largest[function->is_kernel] = size;
  }
  return LEAST_MARGIN + largest[0] + largest[1];
}

static void copy_up_to(const char **from, const char *end, FILE *out) {
  fwrite(*from, 1, (size_t)(end - *from), out);
  *from = end;
}

static void add_checks(const struct program *program, const char **ptx, FILE *out) {
  copy_up_to(ptx, strchrnul(strstr(*ptx, "\n.address_size") + 1, '\n'), out);
  fprintf(out,
          "\n.visible .const .align 8 .u64 " GPUTIME_STACK_SYMBOL "[3] = {0, 0, %zu};"
          "\n.global .align 4 .b32 gputime_stack_end;",
          margin_of(program));
  EACH (function, program->functions) {
    copy_up_to(ptx, function->body + 1, out);
    fputs(function->is_kernel ? NOTE_END : function->is_checked ? CHECK : "", out);
    for (const char *at; (at = find_in(*ptx, function->end, "\talloca."));) {
      copy_up_to(ptx, strchr(at, '\n'), out);
      fputs(CHECK, out);
    }
  }
}

void guard_stack(const char *ptx, FILE *out) {
  struct program program = {0};
  list_functions(&program, ptx);
  bool unbounded = strstr(ptx, "\talloca.");
  const char *outside = ptx;
  EACH (function, program.functions) {
    note_names(&program, NULL, outside, function->name);
    note_names(&program, function, function->body, outside = function->end);
    if (find_in(function->body, function->end, ".callprototype"))
      PUSH(function->callees, &program.pointer);
  }
  EACH (function, program.functions)
    if (function->is_kernel && function->state == UNSEEN) unbounded |= mark_cycles(function);
  if (unbounded) add_checks(&program, &ptx, out);
  fputs(ptx, out);
  EACH (function, program.functions) free((void *)function->callees.at);
  free((void *)program.pointer.callees.at);
  free((void *)program.by_name.at);
  free(program.functions.at);
}
