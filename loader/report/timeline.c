#include "timeline.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <gputime/abi/span.h>

#include "lib/now.h"
#include "lib/trace/spans.h"

static struct {
  const char *path;
  struct trace_sink file;
  gputime_trace_totals totals;
  pid_t owner;
} timeline;

/* Leaves whole JSON if we die. A worker has a copy of the file, which is not its to end. */
static void finish_at_exit(void) {
  if (timeline.path && timeline.owner == getpid()) trace_finish(timeline.file, &timeline.totals);
}

/* In `gputime test --trace *.c`, the first source would be taken for the trace. */
static void spare_other_files(const char *path) {
  struct stat status;
  FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
  if (!file) return;
  int first = getc(file);
  fclose(file);
  if (first != EOF && first != '{')
    die("%s: it is not a trace, and would be overwritten; give --trace another file", path);
}

void timeline_open(const char *path) {
  if (!(timeline.path = path)) return;
  spare_other_files(path);
  timeline.file = (struct trace_sink){trace_to_file, create_file(path)};
  timeline.owner = getpid();
  atexit(finish_at_exit);
  trace_start(timeline.file);
  trace_name_row(timeline.file, TEST_ROW, "tests");
  trace_name_row(timeline.file, LAUNCH_ROW, "launches");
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

bool timeline_is_open(void) { return timeline.path; }

static void send_event(void *unused, const char *bytes, size_t size) {
  (void)unused;
  event_send((struct event){.kind = EVENT_TRACE}, bytes, size);
}

bool timeline_add_launch(struct program *program, const char *kernel, const gputime_shape *shape,
                         gputime_error *error) {
  const struct trace_sink sink = {send_event, NULL};
  struct device *device = program->runtime->device;
  const gputime_page *page = &program->runtime->page;
  if (!page->frequency_hz)
    return fail(error, GPUTIME_INVALID,
                "--trace needs a clock rate, and the driver gives none; drop --calibrate off");
  uint64_t start_ns, end_ns;
  if (!device->backend->times(device, &start_ns, &end_ns, error)) return false;
  program->back_ns = now_ns();

  uint64_t now_ticks = gputime_host_ns_to_ticks(program->runtime->clock, program->back_ns);
  gputime_trace_totals totals = {.error_ns = gputime_page_error_ns(page, now_ticks),
                                 .step_ns = gputime_page_step_ns(page)};
  struct span_buffer spans = {device, (void *)program->spans, GPUTIME_SPANS_SIZE};
  if (spans.at && !(trace_spans(sink, &spans, page, &totals, error) && empty_spans(&spans, error)))
    return false;
  event_send((struct event){.kind = EVENT_TRACED}, (const char *)&totals, sizeof totals);

  bool stamped = start_ns != GPUTIME_UNKNOWN;
  char *arguments =
      text("\"blocks\":%lu,\"threads\":%lu,\"timed_by\":\"%s\",\"error_ns\":%lu,\"dropped\":%lu",
           gputime_volume(shape->blocks), gputime_volume(shape->threads),
           stamped ? "device" : "host", totals.error_ns, totals.dropped);
  trace_event(sink, LAUNCH_ROW, "launch", kernel, stamped ? start_ns : program->sent_ns,
              stamped ? end_ns : program->back_ns, arguments);
  free(arguments);
  return true;
}

bool timeline_takes(const struct event *event, const char *text) {
  if (event->kind == EVENT_TRACE) trace_to_file(timeline.file.context, text, event->size);
  if (event->kind != EVENT_TRACED) return event->kind == EVENT_TRACE;
  gputime_trace_totals launch, *all = &timeline.totals;
  memcpy(&launch, text, sizeof launch);
  *all = (gputime_trace_totals){
      all->spans + launch.spans, all->dropped + launch.dropped, all->unclosed + launch.unclosed,
      launch.error_ns > all->error_ns ? launch.error_ns : all->error_ns, launch.step_ns};
  return true;
}

void timeline_add_test(const char *name, const char *verdict, uint64_t start_ns, uint64_t end_ns,
                       uint64_t body_ns) {
  char *arguments =
      text(body_ns == GPUTIME_UNKNOWN ? "\"verdict\":\"%s\"" : "\"verdict\":\"%s\",\"body_ns\":%lu",
           verdict, body_ns);
  trace_event(timeline.file, TEST_ROW, "test", name, start_ns, end_ns, arguments);
  free(arguments);
}
