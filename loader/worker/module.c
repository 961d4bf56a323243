/* Loads an image through the back end, and reads and writes its variables. */
#include "module.h"

#include <stdlib.h>
#include <string.h>

#include "events.h"
#include "lib/embed/attach.h"

uint64_t guarded_stack_size(const struct runtime *runtime) {
  if (runtime->stack_size) return runtime->stack_size;
  return runtime->device->backend == &cuda_backend ? USUAL_NVIDIA_STACK : USUAL_AMD_STACK;
}

void module_give_up(const struct module *module, const gputime_error *error) {
  const struct runtime *runtime = module->runtime;
  if (__atomic_load_n(runtime->mailbox.overflowed, __ATOMIC_ACQUIRE))
    worker_end(EVENT_CRASHED, 0, text(STACK_OVERFLOW, guarded_stack_size(runtime) >> 10));
  if (error->status == GPUTIME_FAULT) worker_end(EVENT_CRASHED, 0, error->message);
  worker_end(EVENT_REFUSED, 0, text("%s: %s", module->image->path, error->message));
}

void module_load(struct module *module, struct runtime *runtime, const struct image *image) {
  gputime_error error;
  struct code code = image->code;
  if (image->calls_vendor_malloc) code.heap_size = runtime->heap_size;
  *module = (struct module){runtime, image,
                            runtime->device->backend->load(runtime->device, code, &error)};
  if (!module->handle) module_give_up(module, &error);
}

void module_unload(struct module *module) {
  struct device *device = module->runtime->device;
  EACH (address, module->allocations) device->backend->free(device, *address, false);
  free((void *)module->allocations.at);
  device->backend->unload(device, module->handle);
  *module = (struct module){0};
}

/* Returns a variable's device address. `size` is that of our struct, and is cut down to the
 * variable's. One that is larger than ours ends the worker. */
static void *find_variable(struct module *module, const char *name, size_t *size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  size_t found_size;
  void *address = device->backend->variable(device, module->handle, name, &found_size, &error);
  if (address && found_size <= *size) return *size = found_size, address;
  if (address)
    fail(&error, GPUTIME_INVALID, "its %s has %zu bytes, not %zu; " RECOMPILE, name, found_size,
         *size);
  module_give_up(module, &error);
}

void module_write(struct module *module, const char *name, const void *from, size_t size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  void *address = find_variable(module, name, &size);
  if (!device->backend->write(device, address, from, size, &error)) module_give_up(module, &error);
}

void module_fetch(struct module *module, void *to, uint64_t address, size_t size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  if (!device->backend->read(device, to, (void *)address, size, &error))
    module_give_up(module, &error);
}

void module_read(struct module *module, const char *name, void *to, size_t size) {
  memset(to, 0, size);
  void *address = find_variable(module, name, &size);
  module_fetch(module, to, (uintptr_t)address, size);
}

uint64_t module_allocate(struct module *module, const void *bytes, size_t size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  void *address = device->backend->allocate(device, size, false, &error);
  if (!address)
    fail(&error, error.status, "no room for %zu bytes on the device; ask for fewer threads: %s",
         size, error.message);
  if (!address || (bytes && !device->backend->write(device, address, bytes, size, &error)))
    module_give_up(module, &error);
  PUSH(module->allocations, address);
  return (uintptr_t)address;
}

void module_write_page(struct module *module) {
  runtime_refresh_speed(module->runtime);
  if (!(module->image->descriptor.needs & GPUTIME_NEEDS_PAGE)) return;
  gputime_page page;
  gputime_get_page(module->runtime->clock, &page);
  if (!memcmp(&page, &module->page, sizeof page)) return;
  module->page = page;
  gputime_error error;
  void *address = find_variable(module, GPUTIME_PAGE_SYMBOL, &(size_t){sizeof(gputime_page)});
  if (!attach_at(module->runtime->clock, module->runtime->device, address, &error))
    module_give_up(module, &error);
}
