/* The supervisor's side of a run of benchmarks. Only results go to stdout. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

#include "report/bench_output.h"
#include "report/console.h"
#include "supervisor.h"
#include "turn.h"

struct run {
  struct plan plan;
  int name_width, status;
  json_t *report;
  enum phase phase;
  bool json, started, done;
};

static const struct entry *current(const struct run *run) {
  return &run->plan.entries.at[run->plan.next];
}

static void start(struct run *run, const char *device) {
  if (run->started) return;
  run->started = true;
  if (run->json)
    run->report = report_start(device, current(run)->image->path);
  else
    table_start(device, run->name_width);
}

static void show(struct run *run, const char *bytes) {
  struct measurement measured;
  memcpy(&measured, bytes, sizeof measured);
  if (run->json)
    report_add(run->report, current(run), &measured);
  else
    table_add(current(run)->test->name, run->name_width, &measured);
}

/* `outcome` is NULL if all went well. */
static void end_benchmark(struct run *run, const char *outcome, const char *cause) {
  if (outcome) note("%s %s%s", current(run)->test->name, outcome, cause);
  run->phase = BETWEEN;
  run->plan.next++;
}

/* The worker has died. Blames whatever it was doing, and leaves the rest to the next one. */
static void blame(struct run *run, const char *cause) {
  run->status = EXIT_TESTS_FAILED;
  if (run->phase == IN_ENTRY) {
    end_benchmark(run, "failed: ", cause);
  } else if (run->phase == STARTING_IMAGE) {
    note("%s: it stopped in a constructor: %s", current(run)->image->path, cause);
    run->plan.next = plan_image_end(&run->plan, run->plan.next);
  } else if (run->phase == ENDING_IMAGE) {
    note("%s: it stopped after its benchmarks: %s", current(run)[-1].image->path, cause);
  } else {
    note("the worker died between benchmarks: %s", cause);
    run->done = true;
  }
  run->phase = BETWEEN;
}

static void handle(void *context, const struct event *event, const char *text) {
  struct run *run = context;
  switch (event->kind) {
  case EVENT_DEVICE: start(run, text); break;
  case EVENT_NOTE: note("%s", text); break;
  case EVENT_FAILURE: run->status = EXIT_TESTS_FAILED; __attribute__((fallthrough));
  case EVENT_SKIP:
  case EVENT_OUTPUT: fwrite(text, 1, event->size, stderr); break;
  case EVENT_IMAGE: run->phase = STARTING_IMAGE; break;
  case EVENT_STARTED: run->phase = IN_ENTRY; break;
  case EVENT_ENDING: run->phase = ENDING_IMAGE; break;
  case EVENT_MEASURED: show(run, text); break;
  case EVENT_RESULT:
    end_benchmark(run,
                  event->result.failures ? "failed"
                  : event->result.skips  ? "was skipped"
                                         : NULL,
                  "");
    break;
  case EVENT_ERROR:
    note("%s", text);
    run->status = EXIT_CANNOT_GO_ON;
    run->done = true;
    break;
  case EVENT_EXITED:
  case EVENT_CRASHED: blame(run, text); break;
  case EVENT_TIMED_OUT: blame(run, "timed out; --timeout changes the limit"); break;
  default: break;
  }
}

static void work(void *run) { plan_work(&((struct run *)run)->plan, measure); }

static void run_plan(struct run *run) {
  const struct test_settings *settings = run->plan.settings;
  if (!run->plan.entries.count)
    die("--gtest_filter: \"%s\" matches no enabled benchmark; --gtest_list_tests shows their names",
        settings->filter);
  EACH (entry, run->plan.entries)
    if ((int)strlen(entry->test->name) > run->name_width)
      run->name_width = (int)strlen(entry->test->name);
  catch_interrupts();
  wait_for_turn(&settings->device);
  while (run->plan.next < run->plan.entries.count && !run->done && !interrupted)
    supervise(work, handle, run, settings->timeout_ns);
  if (!run->report) return;
  if (run->status != EXIT_CANNOT_GO_ON || run->plan.next) {
    json_dumpf(run->report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
  }
  json_decref(run->report);
}

int run_benchmarks(const images *images, const struct test_settings *settings, bool json) {
  struct run run = {.json = json};
  plan_make(&run.plan, images, settings);
  if (settings->list)
    console_list(&run.plan);
  else
    run_plan(&run);
  plan_free(&run.plan);
  honour_interrupt();
  return run.status;
}
