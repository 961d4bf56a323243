/* googletest's JSON report, and its XML one, which is the same tree in another notation. */
#include <errno.h>
#include <jansson.h>
#include <mxml.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/utf8.h"
#include "supervisor/plan.h"

/* A string in which each byte that is not UTF-8, or that XML forbids, has become \xNN. */
static json_t *clean(const char *bytes) {
  char *result;
  size_t size;
  FILE *out = need(open_memstream(&result, &size));
  while (*bytes) {
    size_t length = (size_t)utf8_length((const unsigned char *)bytes);
    bool control = (unsigned char)*bytes < ' ' && *bytes != '\n' && *bytes != '\t';
    bool allowed = length && !control && !after(bytes, "\ufffe") && !after(bytes, "\uffff");
    allowed ? fwrite(bytes, 1, length, out)
            : (size_t)fprintf(out, "\\x%02X", (unsigned char)*bytes);
    bytes += allowed ? length : 1;
  }
  fclose(out);
  json_t *string = need(json_stringn(result, size));
  free(result);
  return string;
}

/* An unknown time is left out. */
static void set_time(json_t *object, uint64_t ns) {
  if (ns != GPUTIME_UNKNOWN)
    json_object_set_new(object, "time",
                        json_sprintf("%lu.%09lus", ns / GPUTIME_NS_PER_S, ns % GPUTIME_NS_PER_S));
}

static json_t *describe_test(const struct entry *entry, bool listing) {
  const struct test *test = entry->test;
  const struct outcome *outcome = &entry->outcome;
  json_t *object = json_pack("{soso si}", "name", clean(test->name + test->suite_length + 1),
                             "file", clean(test->file), "line", test->line);
  if (listing) return object;

  static const char *const RESULTS[] = {"SUPPRESSED", "COMPLETED", "SKIPPED", "COMPLETED"};
  json_object_set_new(object, "status", json_string(outcome->verdict ? "RUN" : "NOTRUN"));
  json_object_set_new(object, "result", json_string(RESULTS[outcome->verdict]));
  set_time(object, outcome->result.elapsed.ns);
  if (outcome->verdict == FAILED)
    json_object_set_new(
        object, "failures",
        json_pack("[{soss}]", "failure", clean(outcome->messages ?: ""), "type", ""));
  if (outcome->verdict == SKIPPED || outcome->verdict == NOT_RUN)
    json_object_set_new(object, "skipped",
                        json_pack("[{so}]", "message", clean(outcome->messages ?: "")));
  if (outcome->output) json_object_set_new(object, "output", clean(outcome->output));
  return object;
}

static void set_counts(json_t *object, const struct tally *tally) {
  const size_t *n = tally->verdicts, skipped = n[SKIPPED] + n[NOT_RUN],
               all = skipped + n[PASSED] + n[FAILED];
  json_object_update_new(object, json_pack("{sIsIsIsi}", "tests", (json_int_t)all, "failures",
                                           (json_int_t)n[FAILED], "skipped", (json_int_t)skipped,
                                           "errors", 0));
  set_time(object, tally->ns);
}

static json_t *describe_run(const struct plan *plan, const char *device) {
  char timestamp[32];
  strftime(timestamp, sizeof timestamp, "%FT%TZ", gmtime(&plan->started));
  json_t *run = json_pack("{sssoss}", "name", "AllTests", "device", clean(device), "timestamp",
                          timestamp),
         *suites = json_array();
  struct tally all = {0};
  for (size_t first = 0, end; first < plan->entries.count; first = end) {
    const struct entry *entry = &plan->entries.at[first];
    char *name = text("%.*s", entry->test->suite_length, entry->test->name);
    json_t *suite = json_pack("{soso}", "name", clean(name), "image", clean(entry->image->path)),
           *tests = json_array();
    struct tally tally = {0};
    for (end = plan_suite_end(plan, first); entry < plan->entries.at + end; entry++) {
      json_t *test = describe_test(entry, plan->settings->list);
      json_object_set(test, "classname", json_object_get(suite, "name"));
      json_array_append_new(tests, test);
      tally_add(&tally, entry->outcome.verdict, entry->outcome.result.elapsed.ns);
      tally_add(&all, entry->outcome.verdict, entry->outcome.result.elapsed.ns);
    }
    set_counts(suite, &tally);
    json_object_set_new(suite, "testsuite", tests);
    json_array_append_new(suites, suite);
    free(name);
  }
  if (plan->stray_failures) { /* Under googletest's name for them. */
    json_array_append_new(suites,
                          json_pack("{ss si si s[{ss ss ss s[{soss}]}]}", "name",
                                    "NonTestSuiteFailure", "tests", 1, "failures", 1, "testsuite",
                                    "name", "", "status", "RUN", "result", "COMPLETED", "failures",
                                    "failure", clean(plan->stray_failures), "type", ""));
    tally_add(&all, FAILED, 0);
  }
  set_counts(run, &all);
  json_object_set_new(run, "disabled", json_integer((json_int_t)plan->disabled));
  json_object_set_new(run, "testsuites", suites);
  if (plan->settings->shuffle)
    json_object_set_new(run, "random_seed", json_integer((json_int_t)plan_seed(plan)));
  return run;
}

static void add_text(mxml_node_t *parent, const char *element, const char *text, bool is_message) {
  mxml_node_t *node = mxmlNewElement(parent, element);
  if (is_message) mxmlElementSetAttr(node, "message", text);
  mxmlNewOpaque(node, text);
}

// NOLINTNEXTLINE(misc-no-recursion): three levels.
static void add_element(mxml_node_t *parent, const char *name, json_t *object) {
  mxml_node_t *node = mxmlNewElement(parent, name);
  const char *key;
  json_t *value, *child;
  size_t index;
  json_object_foreach (object, key, value) {
    const char *string = json_string_value(value);
    if (json_is_integer(value))
      mxmlElementSetAttrf(node, key, "%lld", json_integer_value(value));
    else if (!strcmp(key, "time"))
      mxmlElementSetAttrf(node, key, "%.*s", (int)strlen(string) - 1, string); /* Less the "s". */
    else if (!strcmp(key, "output"))
      add_text(node, "system-out", string, false);
    else if (string)
      mxmlElementSetAttr(node, key, string);
    json_array_foreach (value, index, child) {
      if (after(key, "testsuite"))
        add_element(node, ends_with(key, "s") ? "testsuite" : "testcase", child);
      else
        add_text(node, *key == 'f' ? "failure" : key,
                 json_string_value(json_object_get(child, *key == 'f' ? "failure" : "message")),
                 true);
    }
  }
}

static const char *line_breaks(mxml_node_t *node, int where) {
  bool has_children = after(mxmlGetElement(node), "test") || *mxmlGetElement(node) == '?';
  return where == MXML_WS_AFTER_CLOSE || (where == MXML_WS_AFTER_OPEN && has_children) ? "\n"
                                                                                       : NULL;
}

static bool write_xml(json_t *run, FILE *file) {
  mxml_node_t *document = mxmlNewXML("1.0");
  add_element(document, "testsuites", run);
  /* XML has these two in lower case. */
  for (mxml_node_t *test = document;
       (test = mxmlFindElement(test, document, "testcase", "status", NULL, MXML_DESCEND));)
    for (int i = 0; i < 2; i++)
      for (char *c = (char *)mxmlElementGetAttr(test, i ? "status" : "result"); *c; c++) *c |= 0x20;
  mxmlSetWrapMargin(0);
  bool ok = !mxmlSaveFile(document, file, line_breaks);
  mxmlDelete(document);
  return ok;
}

static bool write_json(json_t *run, FILE *file) {
  return !json_dumpf(run, file, JSON_INDENT(2)) && fputc('\n', file) != EOF;
}

static void write_report(json_t *run, const char *path, bool (*write)(json_t *, FILE *)) {
  FILE *file = create_file(path);
  bool written = write(run, file);
  if (fclose(file) || !written)
    die("%s: the report could not be written: %s", path, strerror(errno));
}

void write_reports(const struct plan *plan, const char *device) {
  const struct test_settings *settings = plan->settings;
  if (!settings->xml_path && !settings->json_path) return;
  json_t *run = describe_run(plan, device);
  if (settings->json_path) write_report(run, settings->json_path, write_json);
  if (settings->xml_path) write_report(run, settings->xml_path, write_xml);
  json_decref(run);
}
