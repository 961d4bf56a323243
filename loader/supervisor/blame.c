/* Turns a worker's events into verdicts and news, and replaces a worker that dies. */
#include "blame.h"

#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "supervisor.h"
#include "util/duration.h"
#include "util/signals.h"
#include "watch.h"

/* The report gets at least this much of the end of a failed test's output. The console gets all of
 * it. */
#define OUTPUT_KEPT (64 << 10)

/* The most failures outside tests that are kept. A destructor that fails does so in every round,
 * and a run may repeat for ever. */
#define MOST_OUTSIDE_FAILURES 100

struct run {
  struct plan *plan;
  listener *tell;
  struct supervision supervision;
  bool in_round, done; /* A round has begun and not ended; no more rounds will begin. */
  uint64_t round_start_ns;

  /* What the worker last said that it was doing. */
  enum step step;
  const struct image *image;

  /* The running entry's start, and what has been heard of it so far. */
  uint64_t start_ns;
  struct outcome outcome;
};

static void announce(const struct run *run, struct news news) { run->tell(run->plan, &news); }

static void start_round(struct run *run) {
  run->in_round = true;
  run->round_start_ns = now_ns();
  announce(run, (struct news){NEWS_ROUND_START});
}

static bool must_stop(const struct run *run) {
  return run->plan->error || interrupted || (run->plan->failed && run->plan->settings->fail_fast);
}

/* Ends the round if nothing in it is left to run, and decides whether another follows. */
static void end_round_if_over(struct run *run) {
  if (run->in_round && (must_stop(run) || run->plan->next == run->plan->entries.count)) {
    announce(run, (struct news){NEWS_ROUND_END, run->round_start_ns});
    run->in_round = false;
    run->done = must_stop(run) || !plan_next_round(run->plan);
  }
  run->done |= must_stop(run);
}

/* Sends a waiting worker what is left of this round, or else the next round. If the run is over,
 * the list is empty and the worker finishes. */
static void give_work(struct run *run) {
  const struct plan *plan = run->plan;
  for (end_round_if_over(run); !run->in_round && !run->done; end_round_if_over(run))
    start_round(run);
  LIST(struct job) jobs = {0};
  for (size_t i = plan->next; !run->done && i < plan->entries.count; i++)
    PUSH(jobs, plan->entries.at[i].job);
  give_jobs(&run->supervision, jobs.at, jobs.count);
  free(jobs.at);
}

/* Makes the record of a failure that the host found. The record then owns `cause`. */
static struct kept_failure host_failure(const char *file, unsigned line, char *cause) {
  return (struct kept_failure){
      {GPUTIME_CHECK_HOST, file, line, .thread = ONLY_THREAD, .message = cause}, cause};
}

/* Counts a failure or a skip against the running entry. If none is running, it fails the whole
 * run. */
static void add_failure(struct run *run, struct kept_failure kept) {
  if (run->step != STEP_RUNNING && kept.failure.check == GPUTIME_CHECK_SKIP) {
    kept.failure.check = GPUTIME_CHECK_HOST;
    kept.failure.message = "GTEST_SKIP() was used outside any test, where it skips nothing";
  }
  announce(run, (struct news){NEWS_FAILURE, .failure = &kept.failure});
  run->plan->failed |= run->step != STEP_RUNNING;
  if (run->step == STEP_RUNNING)
    PUSH(run->outcome.failures, kept);
  else if (run->plan->outside_failures.count < MOST_OUTSIDE_FAILURES)
    PUSH(run->plan->outside_failures, kept);
  else
    free(kept.storage);
}

static void fail_entry(struct run *run, const char *cause) {
  const struct test *test = run->plan->entries.at[run->plan->next].job.test;
  add_failure(run, host_failure(test->file, test->line, need(strdup(cause))));
}

/* Old output is dropped in large pieces, so that each byte is moved only once. */
static void keep_output(struct outcome *outcome, const char *text, size_t size) {
  if (outcome->output.count > 2 * OUTPUT_KEPT) {
    memmove(outcome->output.at, outcome->output.at + outcome->output.count - OUTPUT_KEPT,
            OUTPUT_KEPT);
    outcome->output.count = OUTPUT_KEPT;
  }
  size_t skipped = gputime_saturating_sub(size, OUTPUT_KEPT);
  APPEND(outcome->output, text + skipped, size - skipped);
}

static void start_entry(struct run *run, uint64_t start_ns) {
  run->step = STEP_RUNNING;
  run->start_ns = start_ns;
  announce(run, (struct news){NEWS_ENTRY_START});
}

static void end_entry(struct run *run, struct result result) {
  /* A bad store in the test can wipe the device's counts, so the failures and skips that arrived as
   * events count too. */
  uint64_t failures = 0;
  EACH (kept, run->outcome.failures) failures += kept->failure.check != GPUTIME_CHECK_SKIP;
  bool skipped = result.skips || run->outcome.failures.count > failures;

  struct outcome *outcome = &run->outcome;
  struct entry *entry = &run->plan->entries.at[run->plan->next];
  outcome->result = result;
  outcome->failures_unseen = gputime_saturating_sub(result.failures, failures);
  outcome->verdict = result.failures || failures ? FAILED : skipped ? SKIPPED : PASSED;
  entry->verdict = outcome->verdict;
  run->plan->failed |= entry->verdict == FAILED;
  announce(run, (struct news){NEWS_ENTRY_END, run->start_ns, outcome});

  if (outcome->verdict != FAILED) {
    free(outcome->output.at);
    outcome->output = (__typeof__(outcome->output)){0};
  }
  /* The entry keeps its first failed outcome, or else its latest. */
  bool replaces = entry->outcome.verdict != FAILED;
  outcome_free(replaces ? &entry->outcome : outcome);
  if (replaces) entry->outcome = *outcome;
  *outcome = (struct outcome){0};
  run->plan->next++;
  run->step = STEP_TIDYING;
}

/* The worker has died. Fails whatever it was doing: a test, all the tests of an image whose
 * constructor it was in, or else the run. */
static void blame(struct run *run, const struct event *event, const char *cause) {
  struct plan *plan = run->plan;
  const char *who = run->step == STEP_RUNNING
                        ? plan->settings->benchmarks ? "The benchmark" : "The test"
                    : run->step == STEP_CONSTRUCTORS ? "A constructor"
                                                     : "A destructor";
  char *reason =
      event->kind == EVENT_TIMED_OUT
          ? text("%s timed out after %s; --timeout changes the limit", who,
                 format_duration(step_limit_ns(run->step, plan->settings->timeout_ns)).text)
          : text("%s stopped%s: %s", who, run->step == STEP_RUNNING ? " (timed by the host)" : "",
                 cause);
  if (run->step == STEP_RUNNING) {
    fail_entry(run, reason);
    end_entry(run, (struct result){.elapsed = {event->sent_ns - run->start_ns, GPUTIME_UNKNOWN}});
  } else if (event->kind == EVENT_INTERRUPTED) {
    /* No test was running, so none fails. The report's error tells of the interrupt. */
  } else if (run->step == STEP_CONSTRUCTORS) {
    for (size_t end = plan_image_end(plan, plan->next); plan->next < end;) {
      start_entry(run, event->sent_ns);
      fail_entry(run, reason);
      end_entry(run, (struct result){.elapsed = {GPUTIME_UNKNOWN, GPUTIME_UNKNOWN}});
    }
  } else if (run->step == STEP_DESTRUCTORS) {
    add_failure(run, host_failure(run->image->path, 0, need(strdup(reason))));
  } else {
    plan_set_error(plan, event->kind == EVENT_REFUSED
                             ? cause
                             : WORD("the worker died outside any test: %s", cause));
  }
  free(reason);
}

/* Whether an event that starts or ends a job is about the plan's next one, and comes at the right
 * step. On the CPU target a test can overwrite the worker's memory, and no verdict may come of
 * that. */
static bool is_expected(const struct run *run, const struct event *event) {
  bool ends = event->kind == EVENT_RESULT || event->kind == EVENT_HOST_FAILURE;
  if (!ends && (event->kind != EVENT_STEP || event->step != STEP_RUNNING)) return true;
  const struct plan *plan = run->plan;
  return ends == (run->step == STEP_RUNNING) && plan->next < plan->entries.count &&
         (event->kind == EVENT_HOST_FAILURE ||
          event->job.test == plan->entries.at[plan->next].job.test);
}

static void handle(void *context, const struct event *event, const char *text) {
  struct run *run = context;
  struct plan *plan = run->plan;
  if (!is_expected(run, event))
    die("the worker spoke of a test out of turn; its memory is damaged");
  switch (event->kind) {
  case EVENT_DEVICE:
    if (plan->device) break;
    plan->device = need(strdup(text));
    announce(run, (struct news){NEWS_DEVICE});
    break;
  case EVENT_STEP:
    run->step = event->step;
    run->image = event->job.image;
    if (event->step == STEP_WAITING) give_work(run);
    if (event->step == STEP_RUNNING) start_entry(run, event->sent_ns);
    break;
  case EVENT_FAILURE: add_failure(run, keep_failure(event, text)); break;
  case EVENT_HOST_FAILURE: fail_entry(run, text); break;
  case EVENT_RESULT: end_entry(run, event->result); break;
  case EVENT_FINISHED: break;
  case EVENT_ERROR: plan_set_error(plan, text); break;
  case EVENT_EXITED:
  case EVENT_CRASHED:
  case EVENT_REFUSED:
  case EVENT_TIMED_OUT:
  case EVENT_INTERRUPTED: blame(run, event, text); break;
  default:
    if (event->kind == EVENT_OUTPUT && run->step == STEP_RUNNING)
      keep_output(&run->outcome, text, event->size);
    announce(run, (struct news){NEWS_EVENT, .event = event, .text = text});
  }
}

void carry_out(struct plan *plan, worker_main *work, const struct assignment *assignment,
               listener *tell) {
  struct run run = {plan, tell, {work, assignment, plan->settings->timeout_ns, handle, &run}};
  for (run.done = !plan->settings->repeat || interrupted; !run.done;) {
    run.step = STEP_OPENING;
    supervise(&run.supervision);
    /* If the worker died in a round's last test, end the round here. A new worker is then started
     * only if another round follows. */
    end_round_if_over(&run);
  }
  outcome_free(&run.outcome);
}
