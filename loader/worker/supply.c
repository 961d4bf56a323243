/* Allocates what an image needs from the host, and writes the addresses to its variables. */
#include "supply.h"

#include <stdlib.h>
#include <string.h>

#include <gputime/abi/span.h>

#include "events.h"
#include "zone/zone.h"

/* The services that take `size` bytes for each thread of a launch. */
static const struct {
  enum gputime_need need;
  const char *name;
  size_t size;
} PER_THREAD[] = {
    {GPUTIME_NEEDS_ERRNO, GPUTIME_ERRNO_SYMBOL, sizeof(int)},
    {GPUTIME_NEEDS_RESULTS, GPUTIME_RESULTS_SYMBOL, GPUTIME_RESULTS_SIZE},
};

static bool needs(const struct module *module, enum gputime_need need) {
  return module->image->descriptor.needs & need;
}

/* Sets a variable of one word, if the image has it. */
static void supply(struct module *module, const char *name, uint64_t value) {
  if (image_symbol(module->image, name)) module_write(module, name, &value, sizeof value);
}

void supply_threads(struct module *module, uint64_t threads) {
  if (threads <= module->local_threads) return;
  module->local_threads = threads;
  for (size_t i = 0; i < COUNT_OF(PER_THREAD); i++)
    if (needs(module, PER_THREAD[i].need))
      supply(module, PER_THREAD[i].name,
             module_allocate(module, NULL, threads * PER_THREAD[i].size));
}

static int by_priority(const void *left, const void *right) {
  const struct symbol *a = left, *b = right;
  long order =
      strtol(strrchr(a->name, '_') + 1, NULL, 10) - strtol(strrchr(b->name, '_') + 1, NULL, 10);
  if (order) return order < 0 ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

/* Builds the array of constructors or destructors for an NVIDIA image, which has no .init_array,
 * and sets the variables `start` and `end` to its bounds. Clang leaves a variable named
 * PREFIX_function_hash_priority for each entry. */
static void supply_array(struct module *module, const char *prefix, const char *start,
                         const char *end) {
  LIST(struct symbol) entries = {0};
  EACH (symbol, module->image->symbols)
    if (after(symbol->name, prefix)) PUSH(entries, *symbol);
  if (!entries.count) return;
  qsort(entries.at, entries.count, sizeof *entries.at, by_priority);

  uint64_t *functions = need(calloc(entries.count, sizeof *functions));
  for (size_t i = 0; i < entries.count; i++)
    module_read(module, entries.at[i].name, &functions[i], sizeof *functions);
  uint64_t address = module_allocate(module, functions, entries.count * sizeof *functions);
  supply(module, start, address);
  supply(module, end, address + entries.count * sizeof *functions);
  free(functions);
  free(entries.at);
}

static void supply_zone(struct module *module) {
  static struct gputime_zone *zone; /* Read, and warned about, once for all images. */
  char *warning = NULL;
  if (!zone) zone = zone_load(getenv("TZ"), &warning);
  if (warning) event_say((struct event){.kind = EVENT_NOTE}, "%s", warning);
  free(warning);
  supply(module, GPUTIME_ZONE_SYMBOL, module_allocate(module, zone, zone_size(zone)));
}

static uint64_t reserve_heap(struct module *module, uint64_t size) {
  struct device *device = module->runtime->device;
  gputime_error error;
  void *heap = device->backend->reserve(device, size, &error);
  if (!heap) {
    fail(&error, error.status, "the device has no room for its --heap; give a smaller one: %s",
         error.message);
    module_give_up(module, &error);
  }
  PUSH(module->allocations, heap);
  return (uintptr_t)heap;
}

/* The heap gets 4 KiB more than --heap for its own records, so that one block can be as large as
 * --heap. */
static void supply_heap(struct module *module) {
  struct device *device = module->runtime->device;
  gputime_error error;
  uint64_t size = module->runtime->heap_size / 16 * 16 + 4096, heap = reserve_heap(module, size);
  if (!device->backend->write(device, (void *)heap, &size, sizeof size, &error))
    module_give_up(module, &error);
  supply(module, GPUTIME_HEAP_SYMBOL, heap);
}

static void supply_stack(struct module *module) {
  gputime_stack stack;
  module_read(module, GPUTIME_STACK_SYMBOL, &stack, sizeof stack);
  stack.overflowed = (uintptr_t)module->runtime->mailbox.overflowed;
  stack.size = guarded_stack_size(module->runtime);
  module_write(module, GPUTIME_STACK_SYMBOL, &stack, sizeof stack);
  module->stack_size = stack.size + stack.margin;
}

/* For an image that uses LLVM's libc. Nothing in it says whether it recurses or calls malloc, so it
 * always gets a stack and a heap. */
static void supply_llvm(struct module *module) {
  struct device *device = module->runtime->device;
  struct mailbox *mailbox = &module->runtime->mailbox;
  gputime_error error;
  struct port *port =
      mailbox->llvm.port ?: device->backend->allocate(device, sizeof *port, true, &error);
  if (!port) module_give_up(module, &error);
  struct llvm_client client = {1, &port->host_flag, &port->device_flag, &port->lanes,
                               port->packets};
  module_write(module, LLVM_CLIENT_SYMBOL, &client, sizeof client);
  if (device->backend == &cuda_backend && !module->stack_size)
    module->stack_size = USUAL_NVIDIA_STACK;

  uint64_t slabs = (module->runtime->heap_size + LLVM_SLAB - 1) / LLVM_SLAB;
  uint64_t heap = reserve_heap(module, (slabs + 1) * LLVM_SLAB);
  pthread_mutex_lock(&mailbox->lock);
  free(mailbox->llvm.taken);
  mailbox->llvm.taken = need(calloc(slabs, sizeof *mailbox->llvm.taken));
  mailbox->llvm.heap = (heap + LLVM_SLAB - 1) / LLVM_SLAB * LLVM_SLAB;
  mailbox->llvm.slabs = slabs;
  mailbox->llvm.port = port;
  pthread_mutex_unlock(&mailbox->lock);
}

void supply_once(struct module *module) {
  if (module->runtime->traced && needs(module, GPUTIME_NEEDS_SPANS))
    supply(module, GPUTIME_SPANS_SYMBOL,
           module->spans = module_allocate(module, NULL, GPUTIME_SPANS_SIZE));
  if (needs(module, GPUTIME_NEEDS_ZONE)) supply_zone(module);
  if (needs(module, GPUTIME_NEEDS_MAILBOX))
    supply(module, GPUTIME_MAILBOX_SYMBOL, (uintptr_t)module->runtime->mailbox.slots);
  if (needs(module, GPUTIME_NEEDS_HEAP)) supply_heap(module);
  module->stack_size = module->runtime->stack_size;
  if (needs(module, GPUTIME_NEEDS_STACK)) supply_stack(module);
  if (image_symbol(module->image, LLVM_CLIENT_SYMBOL)) supply_llvm(module);
  supply(module, "__llvm_libc_clock_freq", module->runtime->page.frequency_hz);
  supply_array(module, "__init_array_object_", "__init_array_start", "__init_array_end");
  supply_array(module, "__fini_array_object_", "__fini_array_start", "__fini_array_end");
}
