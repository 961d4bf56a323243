/* Walks a plan's results, and hands the nodes and fields of its report to a notation. */
#include "report.h"

#include <stdlib.h>
#include <string.h>

#include "notation.h"
#include "util/files.h"

/* googletest's name for the suite of what went wrong outside any test. */
#define OUTSIDE_SUITE "NonTestSuiteFailure"

static const struct notation *out;

/* These three pass text on with any bytes that are not valid in it spelt as \xNN. */
static void set_bytes(const char *key, const char *bytes, size_t size) {
  char *value = escaped_copy(bytes, size, ESCAPE_TEXT);
  out->string(key, value);
  free(value);
}

static void set_text(const char *key, const char *bytes) { set_bytes(key, bytes, strlen(bytes)); }

static void close_with(enum node node, const char *bytes, size_t size) {
  char *value = escaped_copy(bytes, size, ESCAPE_TEXT);
  out->close(node, value);
  free(value);
}

/* An unknown time is left out. */
static void set_time(uint64_t ns) {
  char decimal[32];
  snprintf(decimal, sizeof decimal, "%lu.%09lu", ns / GPUTIME_NS_PER_S, ns % GPUTIME_NS_PER_S);
  if (ns != GPUTIME_UNKNOWN) out->seconds("time", decimal);
}

static void set_counts(const struct tally *tally, bool error) {
  const size_t *n = tally->verdicts, skipped = n[SKIPPED] + n[NOT_RUN];
  out->count("tests", skipped + n[PASSED] + n[FAILED]);
  out->count("failures", n[FAILED]);
  out->count("skipped", skipped);
  out->count("errors", error);
  set_time(tally->ns);
}

static void add_failure(const struct failure *failure) {
  static const char *const KEYS[MOST_OPERANDS][2] = {
      {"operand1", "value1"}, {"operand2", "value2"}, {"operand3", "value3"}};
  enum node node = failure->check == GPUTIME_CHECK_SKIP ? NODE_SKIP : NODE_FAILURE;
  out->open(node);
  if (node == NODE_FAILURE) out->string("type", "");
  set_text("file", failure->file);
  if (failure->line) out->count("line", failure->line);
  if (failure->thread != ONLY_THREAD) out->count("thread", failure->thread);
  if (failure->misses) out->count("misses", failure->misses);
  if (failure->misses) out->count("index", failure->worst_index);
  if (*failure->message) set_text("reason", failure->message);

  char *words;
  size_t size;
  FILE *stream = need(open_memstream(&words, &size));
  for (int i = 0; i < failure->operand_count; i++, rewind(stream)) {
    write_value(stream, &failure->operands[i]);
    fflush(stream);
    set_text(KEYS[i][0], failure->operands[i].source);
    set_bytes(KEYS[i][1], words, size);
  }
  write_failure(stream, failure);
  fclose(stream);
  close_with(node, words, size);
  free(words);
}

static void add_outcome(const struct outcome *outcome) {
  static const char *const RESULTS[] = {"SUPPRESSED", "COMPLETED", "SKIPPED", "COMPLETED"};
  out->keyword("status", outcome->verdict == NOT_RUN ? "NOTRUN" : "RUN");
  out->keyword("result", RESULTS[outcome->verdict]);
  if (outcome->verdict != NOT_RUN) set_time(outcome->result.elapsed.ns);
  if (outcome->failures_unseen) out->count("more_failures", outcome->failures_unseen);

  /* Programs that read reports judge a test by its child elements. So a failed test must have a
   * failure element and no skip, and a skipped one a skip element, even if the device sent no
   * record. */
  bool explained = outcome->verdict == PASSED;
  EACH (kept, outcome->failures) {
    if (outcome->verdict == FAILED && kept->failure.check == GPUTIME_CHECK_SKIP) continue;
    add_failure(&kept->failure);
    explained = true;
  }
  if (explained) return;
  enum node node = outcome->verdict == FAILED ? NODE_FAILURE : NODE_SKIP;
  out->open(node);
  out->close(node, "");
}

static void add_test(const struct entry *entry, bool listing) {
  const struct test *test = entry->job.test;
  const struct outcome *outcome = &entry->outcome;
  out->open(NODE_TEST);
  set_text("name", test->name + test->suite_length + 1);
  set_text("file", test->file);
  out->count("line", test->line);
  set_bytes("classname", test->name, (size_t)test->suite_length);
  if (!listing) add_outcome(outcome);
  if (outcome->output.count)
    close_with(NODE_TEST, outcome->output.at, outcome->output.count);
  else
    out->close(NODE_TEST, NULL);
}

static struct tally tally_of(const struct plan *plan, size_t first, size_t end) {
  struct tally tally = {0};
  for (size_t i = first; i < end; i++) {
    const struct outcome *outcome = &plan->entries.at[i].outcome;
    tally_add(&tally, outcome->verdict, outcome->result.elapsed.ns);
  }
  return tally;
}

static void add_suite(const struct plan *plan, size_t first, size_t end) {
  const struct job *job = &plan->entries.at[first].job;
  struct tally tally = tally_of(plan, first, end);
  out->open(NODE_SUITE);
  set_bytes("name", job->test->name, (size_t)job->test->suite_length);
  set_text("image", job->image->path);
  set_counts(&tally, false);
  for (size_t i = first; i < end; i++) add_test(&plan->entries.at[i], plan->settings->list);
  out->close(NODE_SUITE, NULL);
}

static void open_outside_test(const char *name) {
  out->open(NODE_TEST);
  out->string("name", name);
  out->string("classname", OUTSIDE_SUITE);
  out->keyword("status", "RUN");
  out->keyword("result", "COMPLETED");
}

/* Failures outside any test, and the run's error, are reported as tests of a made-up suite. */
static void add_outside_suite(const struct plan *plan) {
  out->open(NODE_SUITE);
  out->string("name", OUTSIDE_SUITE);
  set_counts(&(struct tally){{[FAILED] = plan->outside_failures.count != 0}, GPUTIME_UNKNOWN},
             plan->error);
  if (plan->outside_failures.count) {
    open_outside_test("");
    EACH (kept, plan->outside_failures) add_failure(&kept->failure);
    out->close(NODE_TEST, NULL);
  }
  if (plan->error) {
    open_outside_test("error");
    out->open(NODE_ERROR);
    out->string("type", "");
    close_with(NODE_ERROR, plan->error, strlen(plan->error));
    out->close(NODE_TEST, NULL);
  }
  out->close(NODE_SUITE, NULL);
}

static void add_run(const struct plan *plan) {
  char timestamp[32];
  strftime(timestamp, sizeof timestamp, "%FT%TZ", gmtime(&plan->started));
  struct tally tally = tally_of(plan, 0, plan->entries.count);
  if (plan->outside_failures.count) tally_add(&tally, FAILED, 0);

  out->open(NODE_RUN);
  out->string("name", "AllTests");
  set_text("device", plan->device ?: "");
  out->string("timestamp", timestamp);
  set_counts(&tally, plan->error);
  out->count("disabled", plan->disabled);
  if (plan->settings->shuffle) out->count("random_seed", plan_seed(plan));
  for (size_t first = 0, end; first < plan->entries.count; first = end)
    add_suite(plan, first, end = plan_suite_end(plan, first));
  if (plan->outside_failures.count || plan->error) add_outside_suite(plan);
  out->close(NODE_RUN, NULL);
}

/* Whether a file is a test report, ours or googletest's, in XML or JSON. */
static bool is_report(const struct file_start *start) {
  return strchr("<{", *start->bytes) && strstr(start->bytes, "\"AllTests\"");
}

void claim_report(const char *path) {
  check_output(path, &(struct output_kind){"a test report", "--gtest_output", is_report});
  /* A named pipe's reader would see the end of the file if we opened and closed it now. */
  if (!is_pipe(path)) fclose(create_file(path));
}

void write_report(const struct plan *plan, const char *path, bool xml) {
  FILE *file = create_file(path);
  out = xml ? &xml_notation : &json_notation;
  out->start(file);
  add_run(plan);
  out->finish();
  close_file(file, path);
}
