#include "call_graph.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right) {
  const struct function *a = *(struct function *const *)left, *b = *(struct function *const *)right;
  return (int)a->name_size - (int)b->name_size ?: memcmp(a->name, b->name, a->name_size);
}

void graph_index(struct call_graph *graph) {
  EACH (function, graph->functions) PUSH(graph->by_name, function);
  if (graph->by_name.count)
    qsort((void *)graph->by_name.at, graph->by_name.count, sizeof(void *), compare_names);
}

struct function *graph_find(const struct call_graph *graph, const char *name, size_t size) {
  if (!graph->by_name.count) return NULL;
  struct function *key = &(struct function){name, size};
  struct function **found = (struct function **)bsearch(
      (void *)&key, (void *)graph->by_name.at, graph->by_name.count, sizeof(void *), compare_names);
  return found ? *found : NULL;
}

/* A depth-first search. Every cycle has a call to a function that is still on the search's path, so
 * it marks both ends of such calls. Returns whether it found one. */
static bool search(struct function *function) { // NOLINT(misc-no-recursion)
  bool found = false;
  function->state = ON_PATH;
  EACH (callee, function->callees) {
    if ((*callee)->state == ON_PATH) found = function->is_on_cycle = (*callee)->is_on_cycle = true;
    if ((*callee)->state == UNSEEN) found |= search(*callee);
  }
  function->state = DONE;
  return found;
}

bool graph_mark_cycles(struct call_graph *graph) {
  bool found = false;
  EACH (function, graph->functions)
    if (function->is_kernel && function->state == UNSEEN) found |= search(function);
  return found;
}

void graph_free(struct call_graph *graph) {
  EACH (function, graph->functions) free((void *)function->callees.at);
  free((void *)graph->by_name.at);
  free(graph->functions.at);
}
