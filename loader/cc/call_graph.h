/* Which of an image's functions call which. A graph points into the text of a compiler's output,
 * which must outlive it. All zeros is an empty one. */
#ifndef GPUTIME_CALL_GRAPH_H
#define GPUTIME_CALL_GRAPH_H

#include "util/util.h"

struct function {
  const char *name; /* Not followed by a zero. */
  size_t name_size;
  const char *body, *end; /* Its '{' and its '}'. */
  bool is_kernel;
  bool is_on_cycle;                     /* Set by graph_mark_cycles(). */
  enum { UNSEEN, ON_PATH, DONE } state; /* How far that function's search has got with it. */
  LIST(struct function *) callees;      /* Repeats do no harm. */
};

struct call_graph {
  LIST(struct function) functions; /* In the order of the file. */
  LIST(struct function *) by_name; /* Filled by graph_index(). */
};

/* Call this once all functions are listed, and before any is looked up. */
void graph_index(struct call_graph *graph);

/* The function of that name, or NULL. */
struct function *graph_find(const struct call_graph *graph, const char *name, size_t size);

/* Marks at least one function of each cycle that a kernel can reach. Returns whether it can
 * reach any. */
bool graph_mark_cycles(struct call_graph *graph);

/* Frees what the graph and its functions hold, but not the text. */
void graph_free(struct call_graph *graph);

#endif
