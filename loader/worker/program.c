#include "program.h"

#include <stdlib.h>
#include <string.h>

#include "event.h"
#include "lib/embed/attach.h"
#include "lib/now.h"
#include "report/timeline.h"

/* After exit() or abort(), the other threads may go on until they have been silent this long. */
#define EXIT_GRACE_NS (100 * MS)
#define LONGEST_EXIT_NS (5 * SECOND)

static _Noreturn void give_up(const struct program *program, const gputime_error *error) {
  if (error->status == GPUTIME_FAULT) worker_end(EVENT_CRASHED, 0, error->message);
  worker_end(EVENT_ERROR, 0, text("%s: %s", program->image->path, error->message));
}

static void *find_variable(struct program *program, const char *name, size_t size) {
  struct device *device = program->runtime->device;
  gputime_error error;
  size_t found_size;
  void *address = device->backend->variable(device, program->module, name, &found_size, &error);
  if (address && found_size == size) return address;
  if (address)
    fail(&error, GPUTIME_INVALID, "its %s has %zu bytes, not %zu; rebuild it with this gputime",
         name, found_size, size);
  give_up(program, &error);
}

void program_write(struct program *program, const char *name, const void *from, size_t size) {
  struct device *device = program->runtime->device;
  gputime_error error;
  if (!device->backend->write(device, find_variable(program, name, size), from, size, &error))
    give_up(program, &error);
}

void program_fetch(struct program *program, void *to, uint64_t address, size_t size) {
  struct device *device = program->runtime->device;
  gputime_error error;
  if (!device->backend->read(device, to, (void *)address, size, &error)) give_up(program, &error);
}

void program_read(struct program *program, const char *name, void *to, size_t size) {
  program_fetch(program, to, (uintptr_t)find_variable(program, name, size), size);
}

uint64_t program_allocate(struct program *program, const void *bytes, size_t size) {
  struct device *device = program->runtime->device;
  gputime_error error;
  void *address = device->backend->allocate(device, size, false, &error);
  if (!address)
    fail(&error, error.status, "no room for %zu bytes on the device; ask for fewer threads: %s",
         size, error.message);
  if (!address || (bytes && !device->backend->write(device, address, bytes, size, &error)))
    give_up(program, &error);
  PUSH(program->allocations, address);
  return (uintptr_t)address;
}

void program_write_page(struct program *program) {
  gputime_error error;
  if (image_symbol(program->image, GPUTIME_PAGE_SYMBOL) &&
      !attach_at(program->runtime->clock, program->runtime->device,
                 find_variable(program, GPUTIME_PAGE_SYMBOL, sizeof(gputime_page)), &error))
    give_up(program, &error);
}

/* The OR of what main has returned so far. */
static int read_status(struct program *program) {
  int status = 0;
  if (program->status) program_fetch(program, &status, program->status, sizeof status);
  return status;
}

/* Ends the worker if the device has asked for that, and its other threads have had their time. */
static void honour_exit(struct program *program, bool kernel_ended, uint64_t *since_ns) {
  struct mailbox *mailbox = &program->runtime->mailbox;
  pthread_mutex_lock(&mailbox->lock);
  if (!mailbox->handlers_done) *since_ns = now_ns();
  bool overdue =
      now_ns() > mailbox->active_ns + EXIT_GRACE_NS || now_ns() > *since_ns + LONGEST_EXIT_NS;
  if (mailbox->exiting && (kernel_ended || (mailbox->handlers_done && overdue))) {
    if (mailbox->aborted) worker_end(EVENT_CRASHED, 0, "abort() was called");
    worker_end(EVENT_EXITED, mailbox->exit_status | (kernel_ended ? read_status(program) : 0),
               text("exit(%d) was called", mailbox->exit_status));
  }
  pthread_mutex_unlock(&mailbox->lock);
}

bool program_run(struct program *program, const char *kernel, struct launch launch,
                 gputime_error *error) {
  struct device *device = program->runtime->device;
  struct mailbox *mailbox = &program->runtime->mailbox;
  if (!check_shape(device, &launch.shape, error)) return false;
  supply_threads(program,
                 gputime_volume(launch.shape.blocks) * gputime_volume(launch.shape.threads));
  if (!(launch.kernel = device->backend->kernel(device, program->module, kernel, error)))
    give_up(program, error);

  pthread_mutex_lock(&mailbox->lock);
  mailbox->shape = launch.shape;
  pthread_mutex_unlock(&mailbox->lock);
  launch.stamped = timeline_is_open();
  uint64_t since_ns = program->sent_ns = mailbox->active_ns = now_ns();
  events_flush();
  if (!device->backend->launch(device, &launch, error)) {
    if (error->status != GPUTIME_INVALID) give_up(program, error);
    return false;
  }
  for (bool ended = false; !ended;) {
    ended = device->backend->wait(device, 20 * MS, error);
    if (!ended && error->status != GPUTIME_BUSY) give_up(program, error);
    if (ended && launch.stamped && !timeline_add_launch(program, kernel, &launch.shape, error))
      give_up(program, error);
    honour_exit(program, ended, &since_ns);
  }
  fflush(stdout); /* CUDA's own printf has just written there. */
  return true;
}

/* Runs one of _begin, _start and _end, if the image has it. */
static void run_stage(struct program *program, const char *kernel, struct launch launch) {
  gputime_error error;
  if (image_symbol(program->image, kernel) && !program_run(program, kernel, launch, &error))
    give_up(program, &error);
}

/* Copies a list of strings to the device, as argv is laid out. */
static uint64_t copy_strings(struct program *program, char *const *list, uint64_t *count) {
  LIST(char) bytes = {0};
  LIST(uint64_t) pointers = {0};
  for (*count = 0; list[*count]; ++*count) {
    PUSH(pointers, bytes.count);
    for (size_t i = 0, size = strlen(list[*count]); i <= size; i++) PUSH(bytes, list[*count][i]);
  }
  uint64_t base = bytes.count ? program_allocate(program, bytes.at, bytes.count) : 0;
  EACH (pointer, pointers) *pointer += base;
  PUSH(pointers, 0);
  uint64_t address = program_allocate(program, pointers.at, pointers.count * sizeof *pointers.at);
  free(bytes.at);
  free(pointers.at);
  return address;
}

void program_begin(struct program *program, struct runtime *runtime, const struct image *image,
                   char *const *argv, char *const *envp) {
  *program = (struct program){.runtime = runtime, .image = image};
  gputime_error error;
  if (!(program->module = runtime->device->backend->load(runtime->device, image->code, &error)))
    give_up(program, &error);
  supply_once(program);
  if (image_symbol(image, "_start")) {
    uint64_t count;
    program->argv = copy_strings(program, argv, &program->argc);
    program->envp = copy_strings(program, envp, &count);
  }
  if (runtime_wants_sync(runtime)) runtime_sync(runtime);
  program_write_page(program);
  run_stage(program, "_begin",
            (struct launch){.shape = ONE_THREAD,
                            .arguments = {program->argc, program->argv, program->envp}});
}

int program_start(struct program *program, const gputime_shape *shape) {
  program->status = program_allocate(program, NULL, sizeof(int));
  run_stage(
      program, "_start",
      (struct launch){.shape = *shape,
                      .arguments = {program->argc, program->argv, program->envp, program->status}});
  return read_status(program);
}

void program_end(struct program *program, int status) {
  struct device *device = program->runtime->device;
  run_stage(program, "_end", (struct launch){.shape = ONE_THREAD, .arguments = {(uint64_t)status}});
  EACH (address, program->allocations) device->backend->free(device, *address, false);
  free((void *)program->allocations.at);
  device->backend->unload(device, program->module);
  *program = (struct program){0};
}
