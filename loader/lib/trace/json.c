/* Writing Chrome's trace format: see json.h. */
#include "json.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/escape.h"
#include "lib/now.h"
#include "names.h"

/* The viewer shows processes with threads. So each SM is written as a process, and each track of
 * each of its warps as a thread. Perfetto needs all these ids to differ. They are small because
 * every span repeats two of them. */
#define RUNNER_PID 1
#define FIRST_SM_PID 10
#define FIRST_WARP_TID 5000

/* One track of one warp of one SM. */
struct row {
  uint32_t slot, tid; /* SM << 16 | warp, and the row's id in the file. */
  uint64_t block;     /* The block of its latest span. */
  const char *track;
};

void put_microseconds(FILE *file, int64_t ns) {
  uint64_t size = ns < 0 ? -(uint64_t)ns : (uint64_t)ns, fraction = size % US;
  int digits = 3;
  for (; digits && fraction % 10 == 0; digits--) fraction /= 10;
  fprintf(file, "%s%lu%s%.*lu", ns < 0 ? "-" : "", (uint64_t)(size / US), digits ? "." : "", digits,
          fraction);
}

static void put_name(FILE *file, const char *name) {
  char escaped[ESCAPED_SIZE(LONGEST_NAME)];
  escape(escaped, name, strnlen(name, LONGEST_NAME), ESCAPE_JSON);
  fputs(escaped, file);
}

/* Takes the smallest of a few tries, as an interruption between the two reads can only add to
 * it. */
uint64_t realtime_lead_ns(void) {
  int64_t least_ns = INT64_MAX;
  for (int i = 0; i < 8; i++) {
    uint64_t monotonic_ns = now_ns();
    int64_t lead_ns = (int64_t)(clock_ns(CLOCK_REALTIME) - monotonic_ns);
    if (lead_ns < least_ns) least_ns = lead_ns;
  }
  return (uint64_t)least_ns;
}

/* The start of an event that names a process or a thread. It leaves the object `args` open. */
#define METADATA "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%u,\"tid\":%u,\"args\":{"

/* JSON readers use doubles, which lose nanoseconds beyond 100 days. So times count from a base.
 * That is also given on CLOCK_REALTIME, under the name that PyTorch's traces use. */
void trace_start(struct trace *trace, FILE *file, uint64_t start_ns) {
  *trace = (struct trace){.file = file, .base_ns = start_ns - start_ns % US};
  fprintf(file,
          "{\"displayTimeUnit\":\"ns\",\"baseTimeNanoseconds\":%lu,\"traceEvents\":[\n" METADATA
          "\"name\":\"gputime\"}}",
          trace->base_ns + realtime_lead_ns(), "process_name", RUNNER_PID, TEST_ROW);
}

void trace_finish(struct trace *trace, const gputime_trace_totals *totals) {
  fprintf(
      trace->file,
      "\n],\"otherData\":{\"format\":%d,\"clock\":\"CLOCK_MONOTONIC\",\"base_us\":%lu,\"pid\":%d,"
      "\"spans\":%lu,\"open\":%lu,\"dropped\":%lu,\"unclosed\":%lu",
      TRACE_FORMAT, (uint64_t)(trace->base_ns / US), getpid(), totals->spans, trace->open,
      totals->dropped, totals->unclosed);
  if (totals->step_ns)
    fprintf(trace->file, ",\"error_ns\":%lu,\"step_ns\":%lu", totals->error_ns, totals->step_ns);
  fputs("}}\n", trace->file);
  tdestroy(trace->rows, free);
  trace->rows = NULL;
}

void trace_name_row(struct trace *trace, enum trace_row row, const char *name) {
  fprintf(trace->file, ",\n" METADATA "\"name\":\"%s\"}}", "thread_name", RUNNER_PID, row, name);
}

/* Writes the start of an event, without its closing brace. If `end_ns` is NULL, it is an
 * instant. */
static void start_event(struct trace *trace, uint32_t pid, uint32_t tid, const char *name,
                        uint64_t start_ns, const uint64_t *end_ns) {
  FILE *file = trace->file;
  fputs(end_ns ? ",\n{\"ph\":\"X\",\"name\":\"" : ",\n{\"ph\":\"i\",\"name\":\"", file);
  put_name(file, name);
  fprintf(file, "\",\"pid\":%u,\"tid\":%u,\"ts\":", pid, tid);
  put_microseconds(file, (int64_t)(start_ns - trace->base_ns));
  if (!end_ns) return;
  fputs(",\"dur\":", file);
  put_microseconds(file, (int64_t)(*end_ns - start_ns));
}

void trace_event(struct trace *trace, enum trace_row row, const char *category, const char *name,
                 uint64_t start_ns, uint64_t end_ns, const char *arguments) {
  start_event(trace, RUNNER_PID, row, name, start_ns, &end_ns);
  fprintf(trace->file, ",\"cat\":\"%s\",\"args\":{%s}}", category, arguments);
}

static int by_place(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  return a->slot != b->slot ? (a->slot > b->slot) - (a->slot < b->slot)
                            : strcmp(a->track, b->track);
}

/* The key `track` is what tells a reader that a row holds spans. */
static void name_row(struct trace *trace, const struct row *row, const gputime_record *record) {
  FILE *file = trace->file;
  uint32_t sm = record->sm % (8 * sizeof trace->named_sms), pid = FIRST_SM_PID + record->sm;
  if (!(trace->named_sms[sm / 8] >> sm % 8 & 1))
    fprintf(file, ",\n" METADATA "\"name\":\"SM %u\"}}", "process_name", pid, row->tid, record->sm);
  trace->named_sms[sm / 8] |= 1 << sm % 8;
  fprintf(file, ",\n" METADATA "\"name\":\"warp %u%s", "thread_name", pid, row->tid, record->warp,
          *row->track ? ", " : "");
  put_name(file, row->track);
  fputs("\",\"track\":\"", file);
  put_name(file, row->track);
  fputs("\"}}", file);
}

static struct row *row_of(struct trace *trace, const gputime_record *record) {
  struct row wanted = {(uint32_t)record->sm << 16 | record->warp, FIRST_WARP_TID + trace->row_count,
                       GPUTIME_UNKNOWN, record->track};
  struct row *const *known = tfind(&wanted, &trace->rows, by_place);
  if (known) return *known;

  size_t name_size = strlen(record->track) + 1;
  struct row *row = malloc(sizeof *row + name_size);
  if (!row) return NULL;
  *row = wanted;
  row->track = memcpy(row + 1, record->track, name_size);
  if (!tsearch(row, &trace->rows, by_place)) return free(row), NULL;
  trace->row_count++;
  name_row(trace, row, record);
  return row;
}

/* To keep the file small, a span gives its block only if the one before it on its row had another.
 */
bool trace_record(struct trace *trace, const gputime_record *record) {
  FILE *file = trace->file;
  struct row *row = row_of(trace, record);
  if (!row) return false;
  bool open = record->kind == GPUTIME_RECORD_OPEN, placed = open || row->block != record->block;
  row->block = record->block;
  trace->open += open;

  start_event(trace, FIRST_SM_PID + record->sm, row->tid, record->name, record->start_ns,
              record->kind == GPUTIME_RECORD_MARK ? NULL : &record->end_ns);
  if (placed || record->has_value) fputs(",\"args\":{", file);
  if (record->has_value) fprintf(file, "\"value\":%ld%s", record->value, placed ? "," : "");
  if (placed) fprintf(file, "\"block\":%lu", record->block);
  if (open) fprintf(file, ",\"thread\":%u,\"open\":true", record->thread);
  fputs(placed || record->has_value ? "}}" : "}", file);
  return true;
}
