/* The worker's side of a test run. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"
#include "program.h"
#include "report/timeline.h"
#include "supervisor/plan.h"

struct work {
  struct plan *plan;
  test_driver *drive;
  struct runtime runtime;
  struct program program;
  struct result result; /* Of entry `next`. */
};

static gputime_shape shape_of(const struct work *work, const struct test *test) {
  const gputime_test_options *o = &test->options;
  if (!(o->blocks | o->blocks_y | o->blocks_z | o->threads | o->threads_y | o->threads_z))
    return work->plan->settings->device.shape;
  return (gputime_shape){{o->blocks ?: 1, o->blocks_y ?: 1, o->blocks_z ?: 1},
                         {o->threads ?: 1, o->threads_y ?: 1, o->threads_z ?: 1}};
}

static void announce(const struct work *work, enum event_kind kind) {
  event_send((struct event){.kind = kind, .result = work->result}, "", 0);
}

static void finish_test(struct work *work) {
  announce(work, EVENT_RESULT);
  work->plan->next++;
}

/* Whether the running kernel would run the plan's next entry if it went on. In a trace, each test
 * has a launch of its own. */
static bool can_go_on(const struct work *work) {
  const struct plan *plan = work->plan;
  const struct entry *entry = &plan->entries.at[plan->next];
  return !timeline_is_open() && plan->next + 1 < plan->entries.count &&
         entry[1].test->kernel_id == entry->test->kernel_id &&
         entry[1].test->index == entry->test->index + 1 &&
         !(plan->settings->fail_fast && work->result.failures) &&
         !runtime_wants_sync(&work->runtime);
}

/* A kernel's last result is held back until the kernel is known to have ended well. */
static bool on_result(void *context, const gputime_test_record *record) {
  struct work *work = context;
  const gputime_page *page = &work->runtime.page;
  uint32_t bits = record->cycle_bits - 1 < 64 ? (uint32_t)record->cycle_bits : 64;
  work->result = (struct result){record->failures, record->skips,
                                 gputime_page_elapsed(page, record->start, record->stop, bits),
                                 gputime_line_ns(&page->monotonic, record->start.ticks), true};
  if (!can_go_on(work)) return false;
  finish_test(work);
  work->result.finished = false;
  announce(work, EVENT_STARTED);
  return true;
}

static void clear_record(struct program *program) {
  gputime_test_record record = {0};
  program_write(program, GPUTIME_RECORD_SYMBOL, &record, sizeof record);
}

bool run_grid(struct program *program, const char *kernel, struct launch launch,
              struct result *result, gputime_error *error) {
  const gputime_page *page = &program->runtime->page;
  /* Well before the sync, which an SM with a lagging counter may not have reached. */
  gputime_test_record record = {.base_ticks = page->sync_ticks - (1ULL << 40)};
  program_write(program, GPUTIME_RECORD_SYMBOL, &record, sizeof record);
  if (!program_run(program, kernel, launch, error)) return false;
  program_read(program, GPUTIME_RECORD_SYMBOL, &record, sizeof record);
  clear_record(program);

  uint64_t start_ticks = ~record.inverted_start_ticks;
  *result = (struct result){
      record.failures,
      record.skips,
      {gputime_page_duration_ns(page, gputime_saturating_sub(record.stop_ticks, start_ticks)),
       GPUTIME_UNKNOWN},
      gputime_line_ns(&page->monotonic, record.base_ticks + start_ticks),
      record.inverted_start_ticks != 0};
  return true;
}

/* Launches the next test, and as many of those after it as its kernel holds. */
static void run_next(struct work *work) {
  const struct test *test = work->plan->entries.at[work->plan->next].test;
  struct launch launch = {.shape = shape_of(work, test), .arguments = {test->index}};
  char *kernel = text(GPUTIME_KERNEL_PREFIX "%s", test->kernel_id);
  gputime_error error;
  if (runtime_wants_sync(&work->runtime)) {
    runtime_sync(&work->runtime);
    program_write_page(&work->program);
  }

  work->result.finished = false;
  announce(work, EVENT_STARTED);
  bool alone = !memcmp(&launch.shape, &ONE_THREAD, sizeof ONE_THREAD);
  bool launched = true;
  if (work->drive)
    work->result = work->drive(&work->program, kernel, launch.shape);
  else
    launched = alone ? program_run(&work->program, kernel, launch, &error)
                     : run_grid(&work->program, kernel, launch, &work->result, &error);
  if (!launched || !work->result.finished) {
    event_say((struct event){.kind = EVENT_FAILURE}, "%s: %s\n",
              launched ? "The test did not finish" : "The test could not be launched",
              launched ? "it left its kernel early" : error.message);
    work->result = (struct result){1, 0, {GPUTIME_UNKNOWN, GPUTIME_UNKNOWN}, GPUTIME_UNKNOWN};
  }
  work->result.sent_ns = launched ? work->program.sent_ns : now_ns();
  work->result.back_ns = launched ? work->program.back_ns : work->result.sent_ns;
  finish_test(work);
  free(kernel);
}

static void change_image(struct work *work, const struct image *image, char *const *envp) {
  if (work->program.image == image) return;
  if (work->program.image) {
    announce(work, EVENT_ENDING);
    program_end(&work->program, 0);
  }
  if (!image) return;
  announce(work, EVENT_IMAGE);
  events_flush();
  program_begin(&work->program, &work->runtime, image, (char *[]){(char *)image->path, NULL}, envp);
  /* An assertion in a constructor is not the first test's. */
  clear_record(&work->program);
}

void plan_work(struct plan *plan, test_driver *drive) {
  static struct work work;
  char **envp = copy_environment();
  work.plan = plan;
  work.drive = drive;
  runtime_open(&work.runtime, &plan->settings->device);
  work.runtime.mailbox.on_result = on_result;
  work.runtime.mailbox.context = &work;

  bool stop = false;
  do {
    while (plan->next < plan->entries.count && !stop) {
      change_image(&work, plan->entries.at[plan->next].image, envp);
      run_next(&work);
      stop = plan->settings->fail_fast && work.result.failures;
    }
    change_image(&work, NULL, envp);
    announce(&work, EVENT_ROUND);
    events_flush();
  } while (!stop && plan_next_round(plan));
  runtime_finish(&work.runtime, 0);
}
