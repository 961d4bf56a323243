/* `gputime run`, `gputime test` and `gputime bench`. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "inputs.h"
#include "report/timeline.h"
#include "supervisor/bench.h"
#include "supervisor/supervisor.h"
#include "util/duration.h"
#include "worker/program.h"

/* Both last as long as the process. */
static struct options options;
static images all;

static int test_images(void) {
  EACH (image, all)
    if (!image->tests.count)
      die("%s: it has no tests; write some with TEST(), or use `gputime %s`", image->path,
          image->benchmarks.count ? "bench" : "run");
  if (!options.test.list) timeline_open(options.trace);
  return run_tests(&all, &options.test);
}

int command_test(int argc, char **argv) {
  parse_options(&options, TEST, argc, argv);
  follow_scheduler(&options);
  all = load_inputs(&options, &options.operands, true);
  return test_images();
}

int command_bench(int argc, char **argv) {
  parse_options(&options, BENCH, argc, argv);
  all = load_inputs(&options, &options.operands, true);
  EACH (image, all)
    if (!image->tests.count) die("%s: it has no benchmarks; write some with BENCH()", image->path);
  return run_benchmarks(&all, &options.test, options.json);
}

static void work(void *unused) {
  (void)unused;
  static struct runtime runtime;
  struct program program;
  char **envp = copy_environment();
  PUSH(options.operands, NULL);
  runtime_open(&runtime, &options.test.device);
  event_send((struct event){.kind = EVENT_STARTED}, "", 0);
  program_begin(&program, &runtime, all.at, (char **)options.operands.at, envp);
  int status = program_start(&program, &options.test.device.shape);
  program_end(&program, status);
  runtime_finish(&runtime, status);
}

static void handle(void *context, const struct event *event, const char *text) {
  int *status = context;
  switch (event->kind) {
  case EVENT_OUTPUT: print_output(event, text); break;
  case EVENT_NOTE: note("%s", text); break;
  case EVENT_FAILURE:
    fputs(text, stdout);
    *status = EXIT_TESTS_FAILED;
    break;
  case EVENT_FINISHED:
  case EVENT_EXITED: *status |= event->status; break;
  case EVENT_CRASHED:
    note("%s: %s", all.at->path, text);
    *status = EXIT_ABORTED;
    break;
  case EVENT_TIMED_OUT:
    note("%s: timed out after %s", all.at->path, format_duration(options.test.timeout_ns).text);
    *status = EXIT_TIMED_OUT;
    break;
  case EVENT_ERROR: die("%s", text);
  default: break;
  }
}

int command_run(int argc, char **argv) {
  parse_options(&options, RUN, argc, argv);
  all = load_inputs(&options, &(strings){options.operands.at, 1}, false);

  /* As CMAKE_CROSSCOMPILING_EMULATOR, we are handed test images too, with googletest's flags. */
  bool asks_for_tests = false;
  for (int i = 1; i < argc; i++) asks_for_tests |= after(argv[i], "--gtest_") != NULL;
  if (!image_has_main(all.at) || (all.at->tests.count && asks_for_tests)) {
    static struct options first_reading;
    first_reading = options;
    if (!all.at->tests.count)
      die("%s: it has no main and no tests; define one or the other", all.at->path);
    parse_options(&options, TEST, argc, argv);
    if (options.operands.count > 1)
      die("%s: a test image takes only flags; use `gputime test` for several",
          options.operands.at[1]);
    options.test.device.backend = first_reading.test.device.backend;
    follow_scheduler(&options);
    return test_images();
  }

  int status = 0;
  timeline_open(options.trace);
  catch_interrupts();
  supervise(work, handle, &status, options.test.timeout_ns);
  honour_interrupt();
  return status;
}
