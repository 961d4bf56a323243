/* Which of an image's functions call which. It points into the text of a compiler's output. */
#ifndef GPUTIME_CALL_GRAPH_H
#define GPUTIME_CALL_GRAPH_H

#include "util/util.h"

struct function {
  const char *name; /* With no zero after it. */
  size_t name_size;
  const char *body, *end; /* The body runs from its '{' to its '}'. */
  bool is_kernel, is_on_cycle;
  enum { UNSEEN, ON_PATH, DONE } state;
  LIST(struct function *) callees;
};

struct call_graph {
  LIST(struct function) functions; /* In the order of the file. */
  LIST(struct function *) by_name;
};

/* Call this once all functions are listed, and before any is looked up. */
void graph_index(struct call_graph *graph);

/* The function of that name, or NULL. */
struct function *graph_find(const struct call_graph *graph, const char *name, size_t size);

/* Whether a kernel can recurse. Marks at least one function of each cycle that it can reach. */
bool graph_mark_cycles(struct call_graph *graph);

void graph_free(struct call_graph *graph);

#endif
