#include "bench_output.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "console.h"
#include "summary.h"

static struct {
  int name_width;
  bool json;
  json_t *report;
} output;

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

static void table_add(const char *name, int name_width, const struct measurement *measured) {
  print_row(name, name_width, "ns", measured->ns, measured->samples);
  printf(" %8lu  %zu x %lu\n", measured->threads, measured->samples, measured->iterations);
  print_row("", name_width, "cycles", measured->cycles, measured->samples);
  putchar('\n');
}

/* A name that is not UTF-8 is left out. */
static json_t *report_start(const char *device, const char *path) {
  char date[32], host[256] = "";
  strftime(date, sizeof date, "%FT%T+00:00", gmtime(&(time_t){time(NULL)}));
  gethostname(host, sizeof host - 1);
  return need(json_pack("{s{ss so* so* so* ss si} s[]}", "context", "date", date, "host_name",
                        json_string(host), "executable", json_string(path), "device",
                        json_string(device), "gputime_version", GPUTIME_VERSION,
                        "json_schema_version", 1, "benchmarks"));
}

/* Takes over `own`. The comparison tools need both of their times; cycles are a user counter. */
static void add_run(json_t *report, json_t *common, json_t *own, double ns, double cycles) {
  json_object_update_missing(own, common);
  json_object_update_new(
      own, json_pack("{sf sf so*}", "real_time", ns, "cpu_time", ns, "cycles", json_real(cycles)));
  json_array_append_new(json_object_get(report, "benchmarks"), own);
}

static void report_add(json_t *report, const struct entry *entry,
                       const struct measurement *measured) {
  static const char *const NAMES[STATISTICS] = {"median", "min", "p95", "mean", "stddev", "cv"};
  const char *name = entry->job.test->name;
  json_t *common = json_pack("{ss sI si ss sI sI ss}", "run_name", name, "family_index",
                             (json_int_t)entry->id, "per_family_instance_index", 0, "run_type",
                             "aggregate", "repetitions", (json_int_t)measured->samples, "threads",
                             (json_int_t)measured->threads, "time_unit", "ns");
  for (size_t i = 0; i < measured->samples; i++)
    add_run(report, common,
            json_pack("{ss ss sI sI}", "name", name, "run_type", "iteration", "repetition_index",
                      (json_int_t)i, "iterations", (json_int_t)measured->iterations),
            measured->ns[i], measured->cycles[i]);

  struct summary ns = summarize(measured->ns, measured->samples),
                 cycles = summarize(measured->cycles, measured->samples);
  for (int i = 0; i < STATISTICS; i++)
    add_run(report, common,
            json_pack("{ss++ ss ss sI}", "name", name, "_", NAMES[i], "aggregate_name", NAMES[i],
                      "aggregate_unit", i == SPREAD ? "percentage" : "time", "iterations",
                      (json_int_t)measured->samples),
            ns.of[i], cycles.of[i]);
  json_decref(common);
}

void bench_output_open(const struct plan *plan, bool json) {
  output.json = json;
  EACH (entry, plan->entries)
    if ((int)strlen(entry->job.test->name) > output.name_width)
      output.name_width = (int)strlen(entry->job.test->name);
}

static void show_event(const struct entry *entry, const struct event *event, const char *text) {
  if (event->kind != EVENT_MEASURED) {
    struct event aside = *event;
    aside.stream = GPUTIME_STDERR;
    print_event(&aside, text);
    return;
  }
  struct measurement measured;
  memcpy(&measured, text, sizeof measured);
  if (output.json)
    report_add(output.report, entry, &measured);
  else
    table_add(entry->job.test->name, output.name_width, &measured);
}

void bench_output_hear(const struct plan *plan, const struct news *news) {
  const struct entry *entry = plan->entries.at + plan->next;
  switch (news->kind) {
  case NEWS_DEVICE:
    if (output.json)
      output.report = report_start(plan->device, entry->job.image->path);
    else
      table_start(plan->device, output.name_width);
    break;
  case NEWS_ENTRY_END:
    if (entry->verdict != PASSED)
      note("%s %s", entry->job.test->name, entry->verdict == FAILED ? "failed" : "was skipped");
    break;
  case NEWS_FAILURE: write_failure(stderr, news->failure); break;
  case NEWS_EVENT: show_event(entry, news->event, news->text); break;
  default: break;
  }
}

void bench_output_close(const struct plan *plan) {
  if (output.report && (!plan->error || plan->next)) {
    json_dumpf(output.report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
  }
  json_decref(output.report);
}
