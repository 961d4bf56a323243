/* Prints each benchmark's figures as rows of a table, or gathers them as JSON. */
#include "bench_output.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "console.h"
#include "doubts.h"
#include "summary.h"
#include "util/table.h"

static struct {
  strings names; /* What to call each of the plan's entries. */
  int name_width;
  bool json;
  json_t *report; /* With --json, once the device is known. */
  /* There is to be a line of progress on stderr; it is there now. */
  bool shows_progress, line_in_use;
} output;

/* One benchmark's samples, with all that is needed to print them. */
struct figures {
  const struct entry *entry;
  const char *name;
  const gputime_test_options *options;
  struct measurement measured;
  double cycles[MOST_SAMPLES];
};

static void table_start(const char *device, int name_width) {
  printf("Device: %s\n%-*s %-6s %12s %12s %12s %7s %8s  %s\n", device, name_width, "", "", "median",
         "minimum", "95th pct", "spread", "threads", "samples x iterations");
}

static void print_row(const char *name, int name_width, const char *unit, const double *values,
                      size_t count) {
  struct summary summary = summarize(values, count);
  printf("%-*s %-6s", name_width, name, unit);
  if (isnan(summary.of[MEDIAN])) {
    printf(" %12s", "unknown");
    return;
  }
  for (int i = MEDIAN; i <= P95; i++)
    printf(" %12.*f", summary.of[MEDIAN] < 1000 ? 2 : 0, summary.of[i]);
  printf(" %6.2f%%", 100 * summary.of[SPREAD]);
}

static void print_rate(double count, double ns, const char *unit) {
  const char *prefix = " kMGTPE";
  double rate = 1e9 * count / ns;
  for (; rate >= 1000 && prefix[1]; prefix++) rate /= 1000;
  if (count > 0) printf("  %.4g %.*s%s/s", rate, *prefix != ' ', prefix, unit);
}

static void print_rates(const struct figures *figures) {
  const gputime_test_options *options = figures->options;
  if (!(options->cold || options->bytes > 0 || options->items > 0 || options->operations > 0))
    return;
  const struct measurement *measured = &figures->measured;
  double ns = summarize(measured->ns, measured->samples).of[MEDIAN];
  printf("%-*s %s", output.name_width, "", options->cold ? "cold" : "warm");
  print_rate(options->bytes, ns, "B");
  if (options->bytes > 0 && measured->peak_bytes_per_s)
    printf(", %.1f%% of the memory's peak",
           1e11 * options->bytes / ns / (double)measured->peak_bytes_per_s);
  print_rate(options->items, ns, "item");
  print_rate(options->operations, ns, "op");
  putchar('\n');
}

static void table_add(const struct figures *figures) {
  const struct measurement *measured = &figures->measured;
  print_row(figures->name, output.name_width, "ns", measured->ns, measured->samples);
  printf(" %8lu  %zu x %lu\n", measured->threads, measured->samples, measured->iterations);
  print_row("", output.name_width, "cycles", figures->cycles, measured->samples);
  putchar('\n');
  print_rates(figures);
}

/* The JSON report, with no benchmarks yet. A host, path or device name that is not valid UTF-8 is
 * left out. */
static json_t *report_start(const char *device, const char *path) {
  char date[32], host[256] = "";
  strftime(date, sizeof date, "%FT%T+00:00", gmtime(&(time_t){time(NULL)}));
  gethostname(host, sizeof host - 1);
  return need(json_pack("{s{ss so* so* so* ss si} s[]}", "context", "date", date, "host_name",
                        json_string(host), "executable", json_string(path), "device",
                        json_string(device), "gputime_version", GPUTIME_VERSION,
                        "json_schema_version", 1, "benchmarks"));
}

/* `count` per second. Returns NULL, which leaves the field out, if the count is 0 or the rate is
 * not finite. */
static json_t *rate_of(double count, double ns) {
  return count > 0 ? json_real(1e9 * count / ns) : NULL;
}

static json_t *rates_of(const struct figures *figures, double ns) {
  const gputime_test_options *options = figures->options;
  return json_pack("{so* so* so* so*}", "bytes_per_second", rate_of(options->bytes, ns),
                   "items_per_second", rate_of(options->items, ns), "operations_per_second",
                   rate_of(options->operations, ns), "peak_bandwidth_share",
                   rate_of(options->bytes / (double)figures->measured.peak_bytes_per_s, ns));
}

/* Adds a row to the report: `own`, which the report then owns, filled out from `common`. Google
 * Benchmark's tools need both real_time and cpu_time, and take fields that they do not know for
 * user counters. */
static void add_run(json_t *common, json_t *own, double ns, double cycles, double hz) {
  json_object_update_missing(own, common);
  json_object_update_new(own, json_pack("{sf sf so* so*}", "real_time", ns, "cpu_time", ns,
                                        "cycles", json_real(cycles), "sm_hz", json_real(hz)));
  json_array_append_new(json_object_get(output.report, "benchmarks"), own);
}

static void report_add(const struct figures *figures) {
  static const char *const NAMES[STATISTICS] = {"median", "min", "p95", "mean", "stddev", "cv"};
  const struct measurement *measured = &figures->measured;
  const char *name = figures->name;
  json_t *common = json_pack("{ss sI si ss sI sI ss sb sI}", "run_name", name, "family_index",
                             (json_int_t)figures->entry->id, "per_family_instance_index", 0,
                             "run_type", "aggregate", "repetitions", (json_int_t)measured->samples,
                             "threads", (json_int_t)measured->threads, "time_unit", "ns", "cold",
                             figures->options->cold, "wall_ns", (json_int_t)measured->wall_ns);
  for (size_t i = 0; i < measured->samples; i++) {
    json_t *run =
        json_pack("{ss ss sI sI}", "name", name, "run_type", "iteration", "repetition_index",
                  (json_int_t)i, "iterations", (json_int_t)measured->iterations);
    json_object_update_new(run, rates_of(figures, measured->ns[i]));
    add_run(common, run, measured->ns[i], figures->cycles[i], measured->hz[i]);
  }

  struct summary ns = summarize(measured->ns, measured->samples),
                 cycles = summarize(figures->cycles, measured->samples),
                 hz = summarize(measured->hz, measured->samples);
  for (int i = 0; i < STATISTICS; i++) {
    json_t *run = json_pack("{ss++ ss ss sI}", "name", name, "_", NAMES[i], "aggregate_name",
                            NAMES[i], "aggregate_unit", i == SPREAD ? "percentage" : "time",
                            "iterations", (json_int_t)measured->samples);
    if (i <= MEAN) json_object_update_new(run, rates_of(figures, ns.of[i]));
    add_run(common, run, ns.of[i], cycles.of[i], hz.of[i]);
  }
  json_decref(common);
}

static void show_figures(const struct plan *plan, const char *bytes) {
  const struct entry *entry = &plan->entries.at[plan->next];
  struct figures figures = {entry, output.names.at[plan->next], &entry->job.test->options};
  const struct measurement *measured = memcpy(&figures.measured, bytes, sizeof figures.measured);
  for (size_t i = 0; i < measured->samples; i++)
    figures.cycles[i] = measured->ns[i] * measured->hz[i] / 1e9;
  (output.json ? report_add : table_add)(&figures);

  doubt *const doubts[] = {clock_moved, clock_held_back, body_too_short};
  for (size_t i = 0; i < COUNT_OF(doubts); i++) {
    char *said = doubts[i](measured);
    if (said) note("%s: %s", figures.name, said);
    free(said);
  }
}

/* Rewrites the line of progress. Wrapping is turned off for it, because clear_progress() can erase
 * only one row of the terminal. */
static void show_progress(const struct plan *plan, int samples) {
  if (!output.shows_progress) return;
  fflush(stdout);
  fprintf(stderr, "\r\33[?7l[%zu/%zu] %s: %d samples\33[K\33[?7h", plan->next + 1,
          plan->entries.count, output.names.at[plan->next], samples);
  output.line_in_use = true;
}

static void clear_progress(void) {
  if (output.line_in_use) fputs("\r\33[K", stderr);
  output.line_in_use = false;
}

/* A name that several inputs have becomes NAME@INPUT, or compare.py would pool their samples. */
static void name_entries(const struct plan *plan) {
  struct table uses = {0};
  EACH (entry, plan->entries) ++*ENTRY(size_t, uses, entry->job.test->name, "");
  EACH (entry, plan->entries) {
    const char *name = entry->job.test->name, *path = entry->job.image->path;
    if (*ENTRY(size_t, uses, name, "") > 1)
      name = WORD("%s@%s", name, keep(escaped_copy(path, strlen(path), ESCAPE_TEXT)));
    PUSH(output.names, name);
  }
  table_free(&uses);
}

void bench_output_open(const struct plan *plan, bool json) {
  output.json = json;
  output.shows_progress = is_terminal(STDERR_FILENO);
  name_entries(plan);
  EACH (name, output.names)
    if ((int)strlen(*name) > output.name_width) output.name_width = (int)strlen(*name);
}

/* The device's output all goes to stderr, which leaves stdout to the results. */
static void show_event(const struct plan *plan, struct event event, const char *text) {
  event.stream = GPUTIME_STDERR;
  if (event.kind == EVENT_SAMPLED)
    show_progress(plan, event.status);
  else if (event.kind == EVENT_MEASURED)
    show_figures(plan, text);
  else
    print_event(&event, text);
}

void bench_output_hear(const struct plan *plan, const struct news *news) {
  const struct entry *entry = plan->entries.at + plan->next;
  clear_progress();
  switch (news->kind) {
  case NEWS_DEVICE:
    if (output.json)
      output.report = report_start(plan->device, entry->job.image->path);
    else
      table_start(plan->device, output.name_width);
    break;
  case NEWS_ENTRY_START: show_progress(plan, 0); break;
  case NEWS_ENTRY_END:
    if (entry->verdict != PASSED)
      note("%s %s", output.names.at[plan->next],
           entry->verdict == FAILED ? "failed" : "was skipped");
    break;
  case NEWS_FAILURE: write_failure(stderr, news->failure); break;
  case NEWS_EVENT: show_event(plan, *news->event, news->text); break;
  default: break;
  }
}

void bench_output_close(const struct plan *plan) {
  clear_progress();
  if (output.report && (!plan->error || plan->next)) {
    json_dumpf(output.report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
  }
  json_decref(output.report);
}
