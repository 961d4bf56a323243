/* Writes a test report as googletest's JSON, with Jansson. */
#include <jansson.h>

#include "notation.h"
#include "util/util.h"

/* For each kind of node: the key of the array that holds such nodes, and the key of a node's
 * text. */
static const struct {
  const char *list, *text;
} KEYS[] = {
    [NODE_SUITE] = {"testsuites"},
    [NODE_TEST] = {"testsuite", "output"},
    [NODE_FAILURE] = {"failures", "failure"},
    [NODE_SKIP] = {"skipped", "message"},
    [NODE_ERROR] = {"failures", "failure"}, /* googletest's JSON has no errors, only failures. */
};

static struct {
  FILE *file;
  json_t *open[NODE_FAILURE + 1]; /* The nodes that are open, the outermost first. */
  int depth;
} report;

static void start(FILE *file) { report.file = file; }

static void set(const char *key, json_t *value) {
  json_object_set_new(report.open[report.depth - 1], key, need(value));
}

static void open_node(enum node node) {
  json_t *object = need(json_object());
  if (node != NODE_RUN) {
    json_t *parent = report.open[report.depth - 1];
    if (!json_object_get(parent, KEYS[node].list)) set(KEYS[node].list, json_array());
    json_array_append_new(json_object_get(parent, KEYS[node].list), object);
  }
  report.open[report.depth++] = object;
}

static void set_string(const char *key, const char *value) { set(key, json_string(value)); }

static void set_count(const char *key, uint64_t value) {
  set(key, json_integer((json_int_t)value));
}

static void set_seconds(const char *key, const char *decimal) {
  set(key, json_sprintf("%ss", decimal));
}

static void close_node(enum node node, const char *text) {
  if (text) set_string(KEYS[node].text, text);
  if (node == NODE_RUN && !json_object_get(report.open[0], KEYS[NODE_SUITE].list))
    set(KEYS[NODE_SUITE].list, json_array());
  report.depth--;
}

static void finish(void) {
  json_dumpf(report.open[0], report.file, JSON_INDENT(2));
  fputc('\n', report.file);
  json_decref(report.open[0]);
}

const struct notation json_notation = {start,     open_node,   set_string, set_string,
                                       set_count, set_seconds, close_node, finish};
