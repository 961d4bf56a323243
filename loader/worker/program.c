/* Launches kernels and waits for them, watching meanwhile for exit(), abort() and stuck grids. */
#include "program.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/bench.h>

#include "events.h"
#include "lib/clock/clock.h"
#include "lib/now.h"
#include "supply.h"
#include "tracing.h"
#include "worker.h"

/* After exit() or abort(), the other threads may go on until no letter has come for EXIT_GRACE_NS,
 * so that their output is not cut off; but for no longer than LONGEST_EXIT_NS. */
#define EXIT_GRACE_NS (100 * MS)
#define LONGEST_EXIT_NS (5 * SECOND)

/* After a failed ASSERT, a grid is stopped if it has not ended within this time. Its other threads
 * may be waiting at a barrier for the one that returned. */
#define FATAL_GRACE_NS (600 * MS)

/* The OR of what main has returned so far. */
static int returned_so_far(const struct mailbox *mailbox) {
  uint32_t status = 0;
  for (int bit = 0; bit < GPUTIME_STATUS_BITS; bit++)
    status |= (uint32_t)__atomic_load_n(&mailbox->returned[bit], __ATOMIC_ACQUIRE) << bit;
  return (int)status;
}

/* Ends the worker if the device has called exit() or abort(), and the other threads have had their
 * time. `since_ns` keeps the last moment at which the exit handlers had not finished. */
static void honour_exit(struct program *program, bool kernel_ended, uint64_t *since_ns) {
  struct mailbox *mailbox = &program->module.runtime->mailbox;
  pthread_mutex_lock(&mailbox->lock);
  if (!mailbox->handlers_done) *since_ns = now_ns();
  bool overdue =
      now_ns() > mailbox->active_ns + EXIT_GRACE_NS || now_ns() > *since_ns + LONGEST_EXIT_NS;
  if (mailbox->exiting && (kernel_ended || (mailbox->handlers_done && overdue))) {
    trace_unfinished_launch();
    if (mailbox->aborted) worker_end(EVENT_CRASHED, 0, "abort() was called");
    worker_end(EVENT_EXITED, mailbox->exit_status | returned_so_far(mailbox),
               text("exit(%d) was called", mailbox->exit_status));
  }
  pthread_mutex_unlock(&mailbox->lock);
}

bool program_run(struct program *program, const char *kernel, struct launch launch,
                 gputime_error *error) {
  struct device *device = program->module.runtime->device;
  struct mailbox *mailbox = &program->module.runtime->mailbox;
  /* The kernel may kill this process, and the supervisor must by then know which step to blame. */
  events_flush();
  if (!check_shape(device, &launch.shape, error)) return false;
  supply_threads(&program->module,
                 gputime_volume(launch.shape.blocks) * gputime_volume(launch.shape.threads));
  if (!(launch.kernel = device->backend->kernel(device, program->module.handle, kernel, error)))
    module_give_up(&program->module, error);

  pthread_mutex_lock(&mailbox->lock);
  mailbox->shape = launch.shape;
  pthread_mutex_unlock(&mailbox->lock);
  launch.stack_size = program->module.stack_size;
  launch.stamped = program->module.runtime->traced;
  uint64_t since_ns = program->sent_ns = mailbox->active_ns = now_ns();
  if (!device->backend->launch(device, &launch, error)) {
    if (error->status != GPUTIME_INVALID) module_give_up(&program->module, error);
    return false;
  }
  if (launch.stamped) trace_launch(&program->module, kernel, &launch.shape, program->sent_ns);
  bool is_test_grid =
      (after(kernel, GPUTIME_KERNEL_PREFIX) || after(kernel, GPUTIME_PASS_PREFIX)) &&
      memcmp(&launch.shape, &ONE_THREAD, sizeof ONE_THREAD) != 0;
  for (bool ended = false; !ended;) {
    ended = device->backend->wait(device, 20 * MS, error);
    if (!ended && error->status != GPUTIME_BUSY) module_give_up(&program->module, error);
    clock_best_page(program->module.runtime->clock, &program->module.runtime->page);
    if (ended && launch.stamped) program->back_ns = trace_finished_launch();
    send_spans_and_die_if_asked();
    honour_exit(program, ended, &since_ns);
    uint64_t fatal_ns = mailbox->fatal_ns;
    if (!ended && is_test_grid && fatal_ns && now_ns() - fatal_ns > FATAL_GRACE_NS) {
      trace_unfinished_launch();
      worker_end(EVENT_CRASHED, 0,
                 "its other threads ran on after a fatal failure, or waited at a barrier");
    }
  }
  fflush(stdout); /* CUDA's own printf has just written there. */
  return true;
}

/* Runs one of _begin, _start and _end, if the image has it. */
static void run_stage(struct program *program, const char *kernel, struct launch launch) {
  gputime_error error;
  if (image_symbol(program->module.image, kernel) && !program_run(program, kernel, launch, &error))
    module_give_up(&program->module, &error);
}

/* Ends the worker unless the image has counted that many stages as done. Where a thread has ended
 * inside a constructor or a destructor, its kernel seems to succeed, but has skipped the rest. */
static void check_stages(struct program *program, uint32_t expected, const char *where) {
  uint32_t done = expected;
  if (image_symbol(program->module.image, GPUTIME_STAGE_SYMBOL))
    module_read(&program->module, GPUTIME_STAGE_SYMBOL, &done, sizeof done);
  if (done != expected)
    worker_end(EVENT_CRASHED, 0,
               text("its thread ended inside %s, as undefined behaviour can make it", where));
}

/* Copies a list of strings to the device, as argv is laid out. */
static uint64_t copy_strings(struct program *program, char *const *list, uint64_t *count) {
  LIST(char) bytes = {0};
  LIST(uint64_t) pointers = {0};
  for (*count = 0; list[*count]; ++*count) {
    PUSH(pointers, bytes.count);
    size_t size = strlen(list[*count]) + 1;
    APPEND(bytes, list[*count], size);
  }
  uint64_t base = bytes.count ? module_allocate(&program->module, bytes.at, bytes.count) : 0;
  EACH (pointer, pointers) *pointer += base;
  PUSH(pointers, 0);
  uint64_t address =
      module_allocate(&program->module, pointers.at, pointers.count * sizeof *pointers.at);
  free(bytes.at);
  free(pointers.at);
  return address;
}

void program_load(struct program *program, struct runtime *runtime, const struct image *image,
                  char *const *argv) {
  const struct symbol *client = image_symbol(image, LLVM_CLIENT_SYMBOL);
  if (client ? client->size != sizeof(struct llvm_client)
             : image_symbol(image, "__llvm_libc_rpc_client") != NULL)
    worker_end(
        EVENT_ERROR, 0,
        text("%s: it needs LLVM libc's RPC server, in another version than 22's; run it with "
             "its own llvm-gpu-loader, or rebuild it with `gputime cc`",
             image->path));
  *program = (struct program){0};
  module_load(&program->module, runtime, image);
  supply_once(&program->module);
  if (image_symbol(image, "_start")) {
    uint64_t count;
    program->argv = copy_strings(program, argv, &program->argc);
    program->envp = copy_strings(program, runtime->environment.at, &count);
  }
  module_write_page(&program->module);
}

void program_begin(struct program *program) {
  run_stage(program, "_begin",
            (struct launch){.shape = ONE_THREAD,
                            .arguments = {program->argc, program->argv, program->envp}});
  check_stages(program, 1, "a constructor");
}

int program_start(struct program *program, const gputime_shape *shape) {
  int status;
  uint64_t address = module_allocate(&program->module, NULL, sizeof status);
  uintptr_t returned = (uintptr_t)program->module.runtime->mailbox.returned;
  run_stage(program, "_start",
            (struct launch){
                .shape = *shape,
                .arguments = {program->argc, program->argv, program->envp, address, returned}});
  module_fetch(&program->module, &status, address, sizeof status);
  return status;
}

void program_end(struct program *program, int status) {
  run_stage(program, "_end", (struct launch){.shape = ONE_THREAD, .arguments = {(uint64_t)status}});
  check_stages(program, 2, "a destructor");
  module_unload(&program->module);
}

void work_on_program(const struct assignment *assignment, struct channel channel) {
  static struct runtime runtime;
  struct program program;
  runtime_open(&runtime, assignment, channel);
  event_step(STEP_RUNNING, (struct job){0});
  events_flush();
  program_load(&program, &runtime, assignment->images->at, assignment->argv);
  program_begin(&program);
  int status = program_start(&program, &assignment->device.shape);
  program_end(&program, status);
  runtime_finish(&runtime, status);
}
