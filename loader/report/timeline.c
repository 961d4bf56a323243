#include "timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "lib/now.h"
#include "lib/trace/json.h"
#include "util/files.h"

static struct {
  const char *path; /* NULL unless it is open. */
  struct trace_sink file;
  gputime_trace_totals totals;
} timeline;

/* Another program's trace, such as PyTorch's, is not ours to replace. */
static bool is_our_trace(const struct file_start *start) {
  return *start->bytes == '{' && strstr(start->bytes, "\"traceEvents\"") &&
         strstr(start->bytes, "\"gputime\"");
}

/* Leaves whole JSON, whatever ends the run. */
static void finish_early(const char *cause) {
  (void)cause;
  if (timeline.path) trace_finish(timeline.file, &timeline.totals);
}

void timeline_open(const char *path) {
  if (!path || timeline.path) return;
  check_output(path, &(struct output_kind){"a trace of gputime's", "--trace", is_our_trace});
  timeline.file = (struct trace_sink){trace_to_file, create_file(path)};
  timeline.path = path;
  before_untimely_end(finish_early);
  trace_start(timeline.file);
  trace_name_row(timeline.file, TEST_ROW, "tests");
  trace_name_row(timeline.file, LAUNCH_ROW, "launches");
  if (fflush(timeline.file.context)) timeline_close(); /* It dies: better now than after the run. */
}

void timeline_close(void) {
  const char *path = timeline.path;
  const gputime_trace_totals *totals = &timeline.totals;
  if (!path) return;
  timeline.path = NULL;
  trace_finish(timeline.file, totals);
  bool failed = ferror(timeline.file.context);
  if (fclose(timeline.file.context) || failed)
    die("%s: %s; give --trace another file", path, strerror(errno));
  if (totals->dropped || totals->unclosed)
    note("%s: %lu spans%s did not fit; each GPUTIME_TRACK needs room for its own, and all must fit "
         "in %d MiB",
         path, totals->dropped, totals->unclosed ? " or more" : "", GPUTIME_SPANS_SIZE >> 20);
}

void timeline_add_event(const struct event *event, const char *text) {
  if (event->kind == EVENT_TRACE) trace_to_file(timeline.file.context, text, event->size);
  if (event->kind != EVENT_TRACED) return;
  gputime_trace_totals launch, *all = &timeline.totals;
  memcpy(&launch, text, sizeof launch);
  *all = (gputime_trace_totals){
      all->spans + launch.spans, all->dropped + launch.dropped, all->unclosed + launch.unclosed,
      launch.error_ns > all->error_ns ? launch.error_ns : all->error_ns, launch.step_ns};
}

static void add_test(const char *name, const struct outcome *outcome, uint64_t start_ns) {
  static const char *const VERDICTS[] = {[PASSED] = "passed", "skipped", "failed"};
  const struct result *result = &outcome->result;
  bool timed = result->finished && result->elapsed.ns != GPUTIME_UNKNOWN;
  char *arguments = text(timed ? "\"verdict\":\"%s\",\"body_ns\":%lu" : "\"verdict\":\"%s\"",
                         VERDICTS[outcome->verdict], result->elapsed.ns);
  /* A test that stopped its worker has only the times at which we heard of it. */
  trace_event(timeline.file, TEST_ROW, "test", name, result->sent_ns ?: start_ns,
              result->back_ns ?: now_ns(), arguments);
  free(arguments);
}

void timeline_hear(const struct plan *plan, const struct news *news) {
  if (news->kind == NEWS_EVENT) timeline_add_event(news->event, news->text);
  if (news->kind == NEWS_ENTRY_END && timeline.path)
    add_test(plan->entries.at[plan->next].job.test->name, news->outcome, news->start_ns);
}
