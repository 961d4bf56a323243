/* The supervisor's side of a test run: turns events into verdicts, and replaces dead workers. */
#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "report/console.h"
#include "report/timeline.h"
#include "supervisor.h"
#include "turn.h"
#include "util/duration.h"

/* A report keeps the end of what a failed test printed. The console gets it all. */
#define OUTPUT_KEPT (64 << 10)

struct run {
  struct plan plan;
  char *device;
  enum phase phase;
  uint64_t round_start_ns, test_start_ns;
  bool in_round, done, failed, broken;

  /* Of the running test. */
  LIST(char) messages, output;
  uint64_t failures_shown;
};

#define APPEND(list, bytes, size) \
  for (size_t i = 0, end = size; i < end; i++) PUSH(list, (bytes)[i])

static void add_message(struct run *run, const char *text) {
  console_message(text);
  APPEND(run->messages, text, strlen(text));
}

static void add_output(struct run *run, const struct event *event, const char *text) {
  console_output(event, text);
  if (run->output.count > 2 * OUTPUT_KEPT) {
    memmove(run->output.at, run->output.at + run->output.count - OUTPUT_KEPT, OUTPUT_KEPT);
    run->output.count = OUTPUT_KEPT;
  }
  size_t skipped = gputime_saturating_sub(event->size, OUTPUT_KEPT);
  APPEND(run->output, text + skipped, event->size - skipped);
}

/* A new string, with spaces for any zero bytes. */
static char *string_of(const char *bytes, size_t size) {
  char *string = size ? need(calloc(size + 1, 1)) : NULL;
  for (size_t i = 0; i < size; i++) string[i] = (char)(bytes[i] ?: ' ');
  return string;
}

static void start_round(struct run *run) {
  if (run->in_round) return;
  run->in_round = true;
  run->round_start_ns = now_ns();
  console_round_start(&run->plan);
}

static void end_round(struct run *run) {
  start_round(run);
  console_round_end(&run->plan, now_ns() - run->round_start_ns);
  run->in_round = false;
  run->done =
      run->done || (run->failed && run->plan.settings->fail_fast) || !plan_next_round(&run->plan);
}

static void start_test(struct run *run, const struct event *event) {
  run->phase = IN_ENTRY;
  run->test_start_ns = event->sent_ns;
  run->messages.count = run->output.count = run->failures_shown = 0;
  console_test_start(&run->plan);
}

static void end_test(struct run *run, struct result result) {
  struct entry *entry = &run->plan.entries.at[run->plan.next];
  if (result.failures > run->failures_shown) {
    char *rest = text("... and %lu more failures\n", result.failures - run->failures_shown);
    add_message(run, rest);
    free(rest);
  }
  entry->verdict = result.failures ? FAILED : result.skips ? SKIPPED : PASSED;
  run->failed |= entry->verdict == FAILED;
  if (entry->outcome.verdict != FAILED) {
    free(entry->outcome.messages);
    entry->outcome = (struct outcome){
        entry->verdict, result, string_of(run->messages.at, run->messages.count),
        entry->verdict == FAILED ? string_of(run->output.at, run->output.count) : NULL};
  }
  static const char *const VERDICTS[] = {[PASSED] = "passed", "skipped", "failed"};
  /* A test that stopped its worker has only the times at which we heard of it. */
  if (timeline_is_open())
    timeline_add_test(entry->test->name, VERDICTS[entry->verdict],
                      result.sent_ns ?: run->test_start_ns, result.back_ns ?: now_ns(),
                      result.finished ? result.elapsed.ns : GPUTIME_UNKNOWN);
  console_test_end(&run->plan, entry->verdict, result.elapsed.ns);
  run->plan.next++;
  run->phase = BETWEEN;
}

/* Fails the running test for a cause that the device could not report itself. */
static void fail_test(struct run *run, const char *cause, uint64_t ns) {
  const struct test *test = run->plan.entries.at[run->plan.next].test;
  char *message = text("%s:%u: Failure\n%s\n", test->file, test->line, cause);
  add_message(run, message);
  free(message);
  end_test(run, (struct result){++run->failures_shown,
                                0,
                                {ns, GPUTIME_UNKNOWN},
                                ns == GPUTIME_UNKNOWN ? ns : run->test_start_ns});
}

static void fail_outside_tests(struct run *run, const char *message) {
  char *earlier = run->plan.stray_failures;
  run->plan.stray_failures = text("%s%s\n", earlier ?: "", message);
  free(earlier);
  run->failed = true;
}

/* The worker has died. Blames whatever it was doing. */
static void blame(struct run *run, const struct event *event, const char *cause) {
  struct plan *plan = &run->plan;
  char *reason = event->kind == EVENT_TIMED_OUT && run->phase == IN_ENTRY
                     ? text("The test timed out after %s; --timeout changes the limit",
                            format_duration(plan->settings->timeout_ns).text)
                     : text("%s: %s",
                            run->phase == IN_ENTRY         ? "The test stopped (timed by the host)"
                            : run->phase == STARTING_IMAGE ? "The image stopped in a constructor"
                                                           : "The image stopped after its tests",
                            cause);
  if (run->phase == IN_ENTRY) {
    fail_test(run, reason, event->sent_ns - run->test_start_ns);
  } else if (run->phase == STARTING_IMAGE && event->kind != EVENT_INTERRUPTED) {
    for (size_t end = plan_image_end(plan, plan->next); plan->next < end;) {
      start_test(run, event);
      fail_test(run, reason, GPUTIME_UNKNOWN);
    }
  } else if (event->kind != EVENT_INTERRUPTED) {
    console_message("");
    if (run->phase == ENDING_IMAGE)
      note("%s: %s", plan->entries.at[plan->next - 1].image->path, reason);
    else
      note("the worker died between tests: %s", cause);
    fail_outside_tests(run, reason);
    run->broken |= run->phase == BETWEEN;
  }
  free(reason);
  run->phase = BETWEEN;
}

static void handle(void *context, const struct event *event, const char *text) {
  struct run *run = context;
  switch (event->kind) {
  case EVENT_DEVICE:
    if (!run->device) console_device(&run->plan, run->device = need(strdup(text)));
    break;
  case EVENT_ERROR: run->broken = true; __attribute__((fallthrough));
  case EVENT_NOTE:
    console_message("");
    note("%s", text);
    break;
  case EVENT_OUTPUT: add_output(run, event, text); break;
  case EVENT_IMAGE:
    start_round(run);
    run->phase = STARTING_IMAGE;
    break;
  case EVENT_STARTED: start_test(run, event); break;
  case EVENT_FAILURE:
    run->failures_shown++;
    if (run->phase != IN_ENTRY) fail_outside_tests(run, text);
    __attribute__((fallthrough));
  case EVENT_SKIP: add_message(run, text); break;
  case EVENT_RESULT: end_test(run, event->result); break;
  case EVENT_ENDING: run->phase = ENDING_IMAGE; break;
  case EVENT_ROUND:
    run->phase = BETWEEN;
    end_round(run);
    break;
  case EVENT_FLUSH:
  case EVENT_FINISHED: break;
  default: blame(run, event, text);
  }
}

static void work(void *run) { plan_work(&((struct run *)run)->plan, NULL); }

static void run_plan(struct run *run) {
  const struct test_settings *settings = run->plan.settings;
  catch_interrupts();
  wait_for_turn(&settings->device);
  for (run->done = !settings->repeat; !run->done && !run->broken && !interrupted;) {
    supervise(work, handle, run, settings->timeout_ns);
    run->done |= run->broken || interrupted || (run->failed && settings->fail_fast);
    /* A worker that died on a round's last test needs no successor to end the round. */
    if (run->in_round && !run->broken && (run->done || run->plan.next == run->plan.entries.count))
      end_round(run);
  }
  write_reports(&run->plan, run->device ?: "");
}

int run_tests(const images *images, const struct test_settings *settings) {
  struct run run = {0};
  plan_make(&run.plan, images, settings);
  if (settings->list) {
    console_list(&run.plan);
    write_reports(&run.plan, "");
  } else {
    run_plan(&run);
    if (!run.plan.matched)
      note("the filter \"%s\" matches no test; --gtest_list_tests shows their names",
           settings->filter);
  }
  plan_free(&run.plan);
  free(run.device);
  free(run.messages.at);
  free(run.output.at);
  honour_interrupt();
  return run.broken ? EXIT_CANNOT_GO_ON : run.failed ? EXIT_TESTS_FAILED : 0;
}
