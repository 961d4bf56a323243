/* Collects the failures of kernels that a program launches itself. */
#include <gputime/watch.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <gputime/abi/test.h>

#include "error.h"
#include "failure.h"

typedef gputime_slot log_slots[GPUTIME_FAILURE_SLOTS];

struct gputime_watch {
  log_slots *logs; /* One for each module. We map them, so they outlast a device's reset. */
  log_slots *logs_on_device; /* The device's address for them; NULL until they are pinned. */
  size_t count;
  gputime_module modules[];
};

static bool check(int code, const char *doing, gputime_status status, gputime_error *error) {
  if (!code) return true;
  fail(error, status, "%s: the GPU runtime gave error %d", doing, code);
  if (error) error->vendor_code = code;
  return false;
}

/* Clears a module's counts, and tells it where its log is, or that it has none. It then waits, so
 * that kernels in any stream see this. Returns 0 or the runtime's error code. */
static int set_log(const gputime_module *module, const void *log) {
  gputime_test_record record = {.log = (uintptr_t)log};
  return module->runtime->write(module->context, &record, sizeof record)
             ?: module->runtime->wait(module->context);
}

static size_t logs_size(const gputime_watch *watch) {
  size_t page_size = (size_t)getpagesize();
  return (watch->count * sizeof(log_slots) + page_size - 1) / page_size * page_size;
}

static bool start(gputime_watch *watch, gputime_error *error) {
  /* Not from malloc(): a driver pins whole pages, and may leave them out of a child of fork(). */
  size_t size = logs_size(watch);
  void *logs = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (logs == MAP_FAILED) return fail_no_memory(error);
  watch->logs = logs;
  const gputime_module *first = watch->modules;
  void *on_device;
  if (!check(first->runtime->pin(first->context, watch->logs, size, &on_device),
             "the device could not be given a log", GPUTIME_FAILED, error))
    return false;
  watch->logs_on_device = on_device;
  for (size_t i = 0; i < watch->count; i++)
    if (!check(set_log(&watch->modules[i], watch->logs_on_device[i]),
               "a module could not be watched", GPUTIME_FAILED, error))
      return false;
  return true;
}

gputime_watch *gputime_watch_modules(const gputime_module *modules, gputime_error *error) {
  size_t count = 0;
  for (const gputime_module *module = modules; module; module = module->next) count++;
  gputime_watch *watch = calloc(1, sizeof *watch + count * sizeof *modules);
  if (!watch) return fail_no_memory(error), NULL;
  for (; modules; modules = modules->next) watch->modules[watch->count++] = *modules;
  if (!count || start(watch, error)) return watch;
  gputime_unwatch(watch);
  return NULL;
}

void gputime_unwatch(gputime_watch *watch) {
  if (!watch) return;
  const gputime_module *first = watch->modules;
  if (watch->logs_on_device) {
    first->runtime->wait(first->context);
    for (size_t i = 0; i < watch->count; i++) set_log(&watch->modules[i], NULL);
    first->runtime->unpin(first->context, watch->logs);
  }
  if (watch->logs) munmap(watch->logs, logs_size(watch));
  free(watch);
}

/* Calls the handler with the failure in a slot. Returns false if memory runs out. */
static bool hand_over(const gputime_slot *slot, gputime_failure_handler *handle, void *context) {
  struct failure failure;
  size_t words = slot->state < GPUTIME_SLOT_WORDS ? slot->state : GPUTIME_SLOT_WORDS, size;
  char *texts = NULL;
  void *storage = read_failure(&failure, slot->words + 2, (words < 2 ? 0 : words - 2) * 8);
  FILE *out = storage ? open_memstream(&texts, &size) : NULL;
  if (!out) return free(storage), false;
  for (int i = 0; i < failure.operand_count; i++)
    write_value(out, &failure.operands[i]), fputc(0, out);
  write_failure_without_line(out, &failure);
  bool ok = !fclose(out);
  if (ok) {
    gputime_failure record = {
        sizeof record, failure.file, failure.line, failure.is_fatal, .message = failure.message,
        .text = texts};
    memcpy(record.block, failure.position.block, sizeof record.block);
    memcpy(record.thread, failure.position.thread, sizeof record.thread);
    for (int i = 0; i < failure.operand_count; i++, record.text += strlen(record.text) + 1) {
      record.operands[i] = failure.operands[i].source;
      record.values[i] = record.text;
    }
    handle(context, &record);
  }
  free(texts);
  free(storage);
  return ok;
}

bool gputime_collect(gputime_watch *watch, gputime_failure_handler *handle, void *context,
                     uint64_t *count, gputime_error *error) {
  if (count) *count = 0;
  if (!watch) return fail(error, GPUTIME_INVALID, "there is no watch to collect from");
  const gputime_module *first = watch->modules;
  bool ok = !watch->count || check(first->runtime->wait(first->context),
                                   "a kernel trapped, made a bad access or could not be launched",
                                   GPUTIME_FAULT, error);
  for (size_t i = 0; i < watch->count; i++) {
    uint64_t shown = 0;
    bool used = false;
    for (int s = 0; s < GPUTIME_FAILURE_SLOTS; s++) {
      gputime_slot *slot = &watch->logs[i][s];
      used |= slot->state != 0;
      if (slot->state && s != GPUTIME_SKIP_SLOT) {
        shown++;
        if (handle && !hand_over(slot, handle, context)) ok = fail_no_memory(error);
      }
      slot->state = 0;
    }
    /* A module whose log is empty has counted nothing, and needs no copy in either direction. */
    const gputime_module *module = &watch->modules[i];
    gputime_test_record record = {0};
    int code = used ? module->runtime->read(module->context, &record, sizeof record)
                          ?: set_log(module, watch->logs_on_device[i])
                    : 0;
    ok = ok && check(code, "a module's counts could not be read", GPUTIME_FAILED, error);
    if (count) *count += record.failures > shown ? record.failures : shown;
  }
  return ok;
}
