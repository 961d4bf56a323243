/* Holds back each thread's unfinished line until its newline comes. */
#include "whole_lines.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

/* An unfinished line. `event` says whose it is, and comes first so that by_writer() can compare a
 * line with an event. */
struct line {
  struct event event;
  LIST(char) text;
};

static int by_writer(const void *left, const void *right) {
  const struct event *a = left, *b = right;
  return a->thread != b->thread ? (a->thread < b->thread ? -1 : 1) : a->stream - b->stream;
}

static void pass_on(struct lines *lines, struct event event, const char *text, size_t size) {
  event.size = size;
  if (size) lines->handle(lines->context, &event, text);
}

static void pass_on_node(const void *node, VISIT visit, void *lines) {
  const struct line *line = *(struct line *const *)node;
  if (visit == postorder || visit == leaf)
    pass_on(lines, line->event, line->text.at, line->text.count);
}

static void free_line(void *line) {
  free(((struct line *)line)->text.at);
  free(line);
}

void lines_add(struct lines *lines, const struct event *event, const char *text) {
  const char *newline = memrchr(text, '\n', event->size);
  /* How much can go out now. A lone thread's output needs no joining. */
  size_t whole = event->thread == ONLY_THREAD ? event->size
                 : newline                    ? (size_t)(newline + 1 - text)
                                              : 0;

  void *node = tfind(event, &lines->unfinished, by_writer);
  if (node && (whole || event->kind == EVENT_FLUSH)) {
    struct line *line = *(struct line **)node;
    pass_on_node(node, leaf, lines);
    tdelete(line, &lines->unfinished, by_writer);
    free_line(line);
    node = NULL;
  }
  pass_on(lines, *event, text, whole);
  if (whole == event->size) return;

  if (!node) {
    struct line *line = need(calloc(1, sizeof *line));
    line->event = *event;
    node = need(tsearch(line, &lines->unfinished, by_writer));
  }
  APPEND((*(struct line **)node)->text, text + whole, event->size - whole);
}

void lines_flush(struct lines *lines) {
  twalk_r(lines->unfinished, pass_on_node, lines);
  tdestroy(lines->unfinished, free_line);
  lines->unfinished = NULL;
}
