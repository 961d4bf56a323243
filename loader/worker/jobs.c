/* The worker's main loop: loads each image, launches its tests and sends their results. */
#include "jobs.h"

#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "lib/clock/clock.h"
#include "lib/now.h"
#include "prepare.h"
#include "worker.h"

static const struct result NO_RESULT = {.elapsed = {GPUTIME_UNKNOWN, GPUTIME_UNKNOWN}};

struct work {
  const struct assignment *assignment;
  job_driver *drive;
  struct runtime runtime;
  struct program program;

  /* While a kernel runs only on_result() touches these, under the mailbox's lock. */
  const struct job *job, *end; /* The running job, and the end of its list. */
  struct result result;        /* That job's. */
  bool ran_wrong_test;         /* A result came from some other test than the running one. */
};

static void start_job(struct work *work) {
  work->result = NO_RESULT;
  work->runtime.mailbox.fatal_ns = 0;
  event_step(STEP_RUNNING, *work->job);
}

static void finish_job(struct work *work) {
  work->runtime.mailbox.failed |= work->result.failures != 0;
  event_send((struct event){.kind = EVENT_RESULT, .job = *work->job++, .result = work->result}, "",
             0);
}

static bool must_stop(const struct work *work) {
  return work->assignment->stop_at_failure && work->runtime.mailbox.failed;
}

/* Whether the next job is also the next test in the running kernel, and so needs no launch. In a
 * trace, each test has a launch of its own. */
static bool can_go_on(const struct work *work) {
  const struct job *job = work->job;
  return !work->runtime.traced && job + 1 < work->end && !job->test->is_case &&
         job[1].test->kernel_id == job->test->kernel_id &&
         job[1].test->index == job->test->index + 1 && !must_stop(work);
}

static bool is_of_running_test(const struct work *work, const gputime_test_record *record) {
  return record->test_id == GPUTIME_TEST_ID(work->job->test->line, work->job->test->index);
}

/* Fails the test if it wrote to the guard bytes after its shared memory. */
static void check_guard(struct work *work, const gputime_test_record *record) {
  if (!record->overran) return;
  send_failure(
      "The test wrote past its %u bytes of dynamic shared memory; .shared_bytes asks for more",
      work->job->test->options.shared_bytes);
  work->result.failures++;
}

/* Receives the result of a test that ran on one thread, and answers whether the kernel is to go on
 * to its next test. If not, run_job() sends the result once it knows that the kernel has ended
 * without a fault. */
static bool on_result(void *context, const gputime_test_record *record) {
  struct work *work = context;
  work->ran_wrong_test |=
      work->job == work->end || work->result.finished || !is_of_running_test(work, record);
  if (work->ran_wrong_test) return false;
  uint32_t bits = record->cycle_bits - 1 < 64 ? (uint32_t)record->cycle_bits : 64;
  gputime_page page;
  clock_best_page(work->runtime.clock, &page);
  work->result =
      (struct result){record->failures, record->skips,
                      gputime_page_elapsed(&page, record->start, record->stop, bits), true};
  check_guard(work, record);
  /* After an overrun, a new launch is needed to restore the guard. */
  if (record->overran || !can_go_on(work)) return false;
  finish_job(work);
  start_job(work);
  return true;
}

static void clear_record(struct program *program) {
  gputime_test_record record = {0};
  module_write(&program->module, GPUTIME_RECORD_SYMBOL, &record, sizeof record);
}

bool run_grid(struct program *program, const char *kernel, struct launch launch,
              struct result *result, gputime_test_record *record, gputime_error *error) {
  const gputime_page *page = &program->module.runtime->page;
  /* The device counts its times from base_ticks, so no counter may be below that. It is put far
   * back, as one SM's counter may lag another's. */
  *record = (gputime_test_record){.base_ticks = page->sync_ticks - (1ULL << 40)};
  module_write(&program->module, GPUTIME_RECORD_SYMBOL, record, sizeof *record);
  if (!program_run(program, kernel, launch, error)) return false;
  module_read(&program->module, GPUTIME_RECORD_SYMBOL, record, sizeof *record);
  clear_record(program);

  uint64_t ticks = gputime_saturating_sub(record->stop_ticks, ~record->inverted_start_ticks);
  *result = (struct result){record->failures,
                            record->skips,
                            {gputime_page_duration_ns(page, ticks), GPUTIME_UNKNOWN},
                            record->inverted_start_ticks != 0};
  return true;
}

/* A test on one thread sends its result to on_result(). A grid leaves it in device memory. */
static bool launch_test(struct work *work, const char *kernel, struct launch launch,
                        bool is_guarded, gputime_error *error) {
  prepare_guard(&work->program.module, is_guarded);
  launch.is_guarded = is_guarded;
  launch.shared_bytes += is_guarded ? GPUTIME_GUARD_BYTES : 0;
  uint64_t threads = gputime_volume(launch.shape.blocks) * gputime_volume(launch.shape.threads);
  if (threads == 1) return program_run(&work->program, kernel, launch, error);

  gputime_test_record record;
  if (!run_grid(&work->program, kernel, launch, &work->result, &record, error)) return false;
  work->ran_wrong_test |= record.finished_threads && !is_of_running_test(work, &record);
  work->result.finished = record.finished_threads == threads;
  check_guard(work, &record);
  return true;
}

/* Runs the current job's test. On one thread, the kernel may go on to the following jobs. Returns
 * false if it cannot be launched. */
static bool run_test(struct work *work, const char *kernel, struct launch launch,
                     gputime_error *error) {
  const struct test *test = work->job->test;
  struct launch choice = {.shape = ONE_THREAD, .arguments = {test->index}};
  if (test->chooser && !program_run(&work->program, test->chooser, choice, error)) return false;
  launch.arguments[0] = test->index;
  /* Try with a guard first. A test that uses all of the device's shared memory leaves no room for
   * one. */
  return (work->runtime.device->max_shared_bytes &&
          launch_test(work, kernel, launch, true, error)) ||
         launch_test(work, kernel, launch, false, error);
}

static void run_job(struct work *work) {
  module_write_page(&work->program.module);
  start_job(work);
  struct launch launch = launch_of(&work->job->test->options, work->assignment->device.shape);
  char *kernel = text(GPUTIME_KERNEL_PREFIX "%s", work->job->test->kernel_id);
  gputime_error error;
  bool launched = prepare(&work->program.module, &work->job->test->options, &error);
  if (launched && work->drive) work->result = work->drive(&work->program, work->job->test, launch);
  launched = launched && (work->drive || run_test(work, kernel, launch, &error));
  free(kernel);

  /* Another test has run out of turn and may have changed the image's globals, so a new worker must
   * load it again. */
  if (work->ran_wrong_test)
    worker_end(EVENT_CRASHED, 0, "it ran on into another test, as undefined behaviour can");
  if (!launched)
    send_failure("The test could not be launched: %s", error.message);
  else if (!work->drive && !work->result.finished && !work->runtime.mailbox.fatal_ns)
    send_failure("The test did not finish: a thread left its kernel early, as undefined behaviour "
                 "can make it");
  if (!launched || (!work->drive && !work->result.finished)) {
    work->result.failures += !work->runtime.mailbox.fatal_ns;
    work->result.elapsed = NO_RESULT.elapsed;
    clear_record(&work->program); /* Or the next test would take its failures and skips. */
  }
  work->result.sent_ns = launched ? work->program.sent_ns : now_ns();
  work->result.back_ns = launched ? work->program.back_ns : work->result.sent_ns;
  finish_job(work);
}

/* Loads the current job's image, runs the jobs that follow for as long as they are of that image,
 * and unloads it. */
static void run_image(struct work *work) {
  struct job whole = {work->job->image};
  event_step(STEP_LOADING, whole);
  events_flush();
  program_load(&work->program, &work->runtime, whole.image,
               (char *[]){(char *)whole.image->path, NULL});
  event_step(STEP_CONSTRUCTORS, whole);
  program_begin(&work->program);
  clear_record(&work->program); /* An assertion in a constructor is not the first test's. */
  event_step(STEP_TIDYING, whole);

  while (work->job < work->end && work->job->image == whole.image && !must_stop(work))
    run_job(work);

  unprepare(&work->program.module);
  event_step(STEP_DESTRUCTORS, whole);
  events_flush();
  program_end(&work->program, 0);
}

void work_on_jobs(const struct assignment *assignment, struct channel channel, job_driver *drive) {
  static struct work work;
  work.assignment = assignment;
  work.drive = drive;
  runtime_open(&work.runtime, assignment, channel);
  work.runtime.mailbox.on_result = on_result;
  work.runtime.mailbox.context = &work;

  for (job_list list; (list = wait_for_jobs()).count; free(list.at))
    for (work.job = list.at, work.end = list.at + list.count;
         work.job < work.end && !must_stop(&work);)
      run_image(&work);
  runtime_finish(&work.runtime, 0);
}

void work_on_tests(const struct assignment *assignment, struct channel channel) {
  work_on_jobs(assignment, channel, NULL);
}
