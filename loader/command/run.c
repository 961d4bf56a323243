/* `gputime run`, `gputime test` and `gputime bench`: each joins the inputs, a worker and the
 * reports. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "devices.h"
#include "inputs.h"
#include "report/bench_output.h"
#include "report/timeline.h"
#include "report_file.h"
#include "schedulers.h"
#include "supervisor/supervisor.h"
#include "supervisor/turn.h"
#include "util/duration.h"
#include "util/files.h"
#include "util/signals.h"
#include "worker/worker.h"

/* These are static because the report reads them if the command dies. */
static struct options options;
static images all;
static struct plan plan;

static void run_plan(worker_main *work, listener *tell) {
  catch_interrupts();
  int turn = wait_for_turn(&options.device);
  struct assignment assignment = {options.device, &all, NULL, options.trace,
                                  options.plan.fail_fast};
  carry_out(&plan, work, &assignment, tell);
  end_turn(turn);
  if (plan.error) note("%s", plan.error);
}

/* The report comes last, so that it can tell of anything else that goes wrong. */
static int finish(int status) {
  timeline_close();
  finish_output();
  report_file_close();
  return status;
}

static void tell_of_tests(const struct plan *running, const struct news *news) {
  console_hear(running, news);
  timeline_hear(running, news);
}

/* Lists or runs the tests of `all`, and returns the exit status. */
static int test_images(void) {
  EACH (image, all)
    if (!image->tests.count)
      die("%s: it has no tests; write some with TEST(), or use `gputime %s`", image->path,
          image->benchmarks.count ? "bench" : "run");
  plan_make(&plan, &all, &options.plan);
  if (options.plan.list) {
    console_list(&plan);
    return finish(0);
  }
  if (options.needs_a_test && plan.matched == plan.disabled)
    die("--gtest_fail_if_no_test_selected: the filter \"%s\" matches no enabled test",
        options.plan.filter);
  if (options.needs_a_test && !options.plan.repeat)
    die("--gtest_fail_if_no_test_selected: --gtest_repeat=0 runs no test");

  /* Bazel fails a run that leaves this file behind. */
  const char *unfinished = variable("TEST_PREMATURE_EXIT_FILE");
  if (unfinished) fclose(create_file(unfinished));
  timeline_open(path_for_rank(&options, options.trace));
  console_open(&options.console);
  run_plan(work_on_tests, tell_of_tests);
  if (!plan.matched)
    note("the filter \"%s\" matches no test; --gtest_list_tests shows their names",
         options.plan.filter);
  if (!options.plan.repeat) note("no test has run, because --gtest_repeat or GTEST_REPEAT is 0");
  int status = finish(plan_status(&plan));
  if (unfinished) unlink(unfinished);
  return status;
}

int command_test(int argc, char **argv) {
  report_file_guard(&options, &plan);
  parse_options(&options, TEST, argc, argv);
  follow_scheduler(&options);
  report_file_open();
  all = load_inputs(&options, &options.operands, true);
  return test_images();
}

int command_bench(int argc, char **argv) {
  parse_options(&options, BENCH, argc, argv);
  all = load_inputs(&options, &options.operands, true);
  EACH (image, all)
    if (!image->benchmarks.count)
      die("%s: it has no benchmarks; write some with BENCH()", image->path);
  EACH (image, all)
    EACH (benchmark, image->benchmarks) benchmark->options.cold |= options.cold;
  plan_make(&plan, &all, &options.plan);
  if (options.plan.list) {
    console_list(&plan);
    return 0;
  }
  if (!plan.entries.count)
    die("--gtest_filter: \"%s\" matches no enabled benchmark; --gtest_list_tests shows their names",
        options.plan.filter);
  bench_output_open(&plan, options.json);
  run_plan(work_on_benchmarks, bench_output_hear);
  bench_output_close(&plan);
  return plan_status(&plan);
}

/* Prints a program's events, and works out its exit status in `context`. */
static void hear_program(void *context, const struct event *event, const char *text) {
  int *status = context;
  switch (event->kind) {
  case EVENT_FAILURE: {
    struct kept_failure kept = keep_failure(event, text);
    write_failure(stdout, &kept.failure);
    if (kept.failure.check != GPUTIME_CHECK_SKIP) *status |= EXIT_TESTS_FAILED;
    free(kept.storage);
    break;
  }
  case EVENT_FINISHED:
  case EVENT_EXITED: *status |= event->status; break;
  case EVENT_CRASHED:
    note("%s: %s", all.at->path, text);
    *status = EXIT_ABORTED;
    break;
  case EVENT_TIMED_OUT:
    note("%s: timed out after %s", all.at->path, format_duration(options.plan.timeout_ns).text);
    *status = EXIT_TIMED_OUT;
    break;
  case EVENT_REFUSED:
  case EVENT_ERROR: die("%s", text);
  default: print_event(event, text); timeline_add_event(event, text);
  }
}

static int run_program(void) {
  int status = 0;
  PUSH(options.operands, NULL);
  struct assignment assignment = {options.device, &all, (char **)options.operands.at,
                                  options.trace};
  timeline_open(options.trace);
  catch_interrupts();
  supervise(&(struct supervision){work_on_program, &assignment, options.plan.timeout_ns,
                                  hear_program, &status});
  honour_interrupt();
  return status;
}

/* For `gputime run` on an image that has tests: parses the first `argc` words again as `gputime
 * test` would, and runs the tests. */
static int test_instead(int argc, char **argv) {
  static struct options as_program;
  as_program = options;
  parse_options(&options, TEST, argc, argv);
  if (options.operands.count > 1)
    die("%s: a test image takes only flags; use `gputime test` for several",
        options.operands.at[1]);
  options.device.backend = as_program.device.backend;
  follow_scheduler(&options);
  report_file_open();
  if (!options.plan.list) settle_ordinal(&options);
  return test_images();
}

/* CTest runs every image through this command when it is CMAKE_CROSSCOMPILING_EMULATOR. So it must
 * also run images of tests, and take googletest's flags for them. */
int command_run(int argc, char **argv) {
  report_file_guard(&options, &plan);
  parse_options(&options, RUN, argc, argv);
  all = load_inputs(&options, &(strings){options.operands.at, 1}, false);
  bool has_tests = all.at->tests.count && !options.no_tests, asks_for_tests = false;
  for (int i = 1; i < argc; i++) asks_for_tests |= after(argv[i], "--gtest_") != NULL;
  if (has_tests && (asks_for_tests || !image_has_main(all.at))) return test_instead(argc, argv);
  if (!image_has_main(all.at))
    die("%s: it has no main and no tests to run; define one or the other", all.at->path);

  int program_arguments = (int)options.operands.count - 1, status = run_program();
  if (has_tests && !(status & 0xff)) {
    note("%s: main has returned 0, and its tests follow; --no-tests leaves them out", all.at->path);
    return test_instead(argc - program_arguments, argv);
  }
  if (has_tests)
    plan_set_error(&plan, WORD("%s: main has failed, so its tests did not run", all.at->path));
  else
    options.output = NULL; /* A --gtest_output was for the program itself. */
  if (plan.error) note("%s", plan.error);
  return finish(status);
}
