/* Writes the workers' spans and launches, and the tests around them, to a trace as they come. */
#include "timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "lib/now.h"
#include "lib/trace/json.h"
#include "trace/file.h"

static struct {
  const char *path; /* NULL unless it is open. */
  struct trace trace;
  gputime_trace_totals totals; /* Over all launches so far. */
} timeline;

/* Ends the JSON properly if the command dies or is interrupted. */
static void finish_early(const char *cause) {
  (void)cause;
  if (!timeline.path) return;
  timeline.path = NULL;
  trace_finish(&timeline.trace, &timeline.totals);
  fclose(timeline.trace.file);
}

void timeline_open(const char *path) {
  if (!path || timeline.path) return;
  trace_start(&timeline.trace, create_trace_file(path, "--trace"), now_ns());
  timeline.path = path;
  before_untimely_end(finish_early);
  trace_name_row(&timeline.trace, TEST_ROW, "tests");
  trace_name_row(&timeline.trace, LAUNCH_ROW, "launches");
}

void timeline_close(void) {
  const char *path = timeline.path;
  const gputime_trace_totals *totals = &timeline.totals;
  if (!path) return;
  timeline.path = NULL;
  trace_finish(&timeline.trace, totals);
  bool failed = ferror(timeline.trace.file);
  if (fclose(timeline.trace.file) || failed)
    die("%s: %s; give --trace another file", path, strerror(errno));
  if (totals->dropped || totals->unclosed)
    note("%s: %lu spans%s did not fit; each GPUTIME_TRACK needs room for its own, and all must fit "
         "in %d MiB",
         path, totals->dropped, totals->unclosed ? " or more" : "", GPUTIME_SPANS_SIZE >> 20);
  if (timeline.trace.open)
    note("%s: %lu spans never ended; `gputime trace summary` shows what each warp was in", path,
         timeline.trace.open);
}

/* Unpacks the text of an EVENT_SPANS. */
static void add_spans(const char *at, const char *end) {
  for (gputime_record record; at < end; at = strchr(record.track, 0) + 1) {
    memcpy(&record, at, sizeof record);
    record.name = at + sizeof record;
    record.track = strchr(record.name, 0) + 1;
    if (!trace_record(&timeline.trace, &record)) die("out of memory");
    timeline.totals.spans++;
  }
}

static void add_launch(const char *bytes) {
  struct traced_launch launch;
  memcpy(&launch, bytes, sizeof launch);
  gputime_trace_totals *all = &timeline.totals;
  all->dropped += launch.totals.dropped;
  all->unclosed += launch.totals.unclosed;
  if (launch.totals.error_ns > all->error_ns) all->error_ns = launch.totals.error_ns;
  all->step_ns = launch.totals.step_ns;

  char *arguments =
      text("\"blocks\":%lu,\"threads\":%lu,\"timed_by\":\"%s\",\"error_ns\":%lu,\"dropped\":%lu%s",
           gputime_volume(launch.shape.blocks), gputime_volume(launch.shape.threads),
           launch.stamped ? "device" : "host", launch.totals.error_ns, launch.totals.dropped,
           launch.open ? ",\"open\":true" : "");
  trace_event(&timeline.trace, LAUNCH_ROW, "launch", bytes + sizeof launch, launch.start_ns,
              launch.end_ns, arguments);
  free(arguments);
}

void timeline_add_event(const struct event *event, const char *text) {
  if (event->kind == EVENT_SPANS) add_spans(text, text + event->size);
  if (event->kind == EVENT_LAUNCH) add_launch(text);
}

static void add_test(const char *name, const struct outcome *outcome, uint64_t start_ns) {
  static const char *const VERDICTS[] = {[PASSED] = "passed", "skipped", "failed"};
  const struct result *result = &outcome->result;
  bool timed = result->finished && result->elapsed.ns != GPUTIME_UNKNOWN;
  char *arguments = text(timed ? "\"verdict\":\"%s\",\"body_ns\":%lu" : "\"verdict\":\"%s\"",
                         VERDICTS[outcome->verdict], result->elapsed.ns);
  /* A test that killed its worker has no times from it, so those at which we heard of its start and
   * end stand in. */
  trace_event(&timeline.trace, TEST_ROW, "test", name, result->sent_ns ?: start_ns,
              result->back_ns ?: now_ns(), arguments);
  free(arguments);
}

void timeline_hear(const struct plan *plan, const struct news *news) {
  if (news->kind == NEWS_EVENT) timeline_add_event(news->event, news->text);
  if (news->kind == NEWS_ENTRY_END && timeline.path)
    add_test(plan->entries.at[plan->next].job.test->name, news->outcome, news->start_ns);
}
