/* What an image may ask of its loader, by having a variable of the right name. */
#include <stdlib.h>
#include <string.h>

#include "event.h"
#include "worker/zone/zone.h"
#include <gputime/abi/span.h>

#include "program.h"
#include "report/timeline.h"

static const struct {
  const char *name;
  size_t size;
} PER_THREAD[] = {
    {GPUTIME_ERRNO_SYMBOL, sizeof(int)},
    {GPUTIME_RESULTS_SYMBOL, GPUTIME_RESULTS_SIZE},
};

static bool wants(const struct program *program, const char *name) {
  return image_symbol(program->image, name);
}

static void supply(struct program *program, const char *name, uint64_t value) {
  if (wants(program, name)) program_write(program, name, &value, sizeof value);
}

void supply_threads(struct program *program, uint64_t threads) {
  if (threads <= program->local_threads) return;
  program->local_threads = threads;
  for (size_t i = 0; i < COUNT_OF(PER_THREAD); i++)
    if (wants(program, PER_THREAD[i].name))
      supply(program, PER_THREAD[i].name,
             program_allocate(program, NULL, threads * PER_THREAD[i].size));
}

static int by_priority(const void *left, const void *right) {
  const struct symbol *a = left, *b = right;
  long order =
      strtol(strrchr(a->name, '_') + 1, NULL, 10) - strtol(strrchr(b->name, '_') + 1, NULL, 10);
  if (order) return order < 0 ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

/* A cubin has no .init_array. Clang leaves a variable PREFIX_function_hash_priority for each
 * entry. */
static void supply_array(struct program *program, const char *prefix, const char *start,
                         const char *end) {
  LIST(struct symbol) entries = {0};
  EACH (symbol, program->image->symbols)
    if (after(symbol->name, prefix)) PUSH(entries, *symbol);
  if (!entries.count) return;
  qsort(entries.at, entries.count, sizeof *entries.at, by_priority);

  uint64_t *functions = need(calloc(entries.count, sizeof *functions));
  for (size_t i = 0; i < entries.count; i++)
    program_read(program, entries.at[i].name, &functions[i], sizeof *functions);
  uint64_t address = program_allocate(program, functions, entries.count * sizeof *functions);
  supply(program, start, address);
  supply(program, end, address + entries.count * sizeof *functions);
  free(functions);
  free(entries.at);
}

static void supply_zone(struct program *program) {
  static struct gputime_zone *zone; /* Read, and warned about, once for all images. */
  if (!wants(program, GPUTIME_ZONE_SYMBOL)) return;
  char *warning = NULL;
  if (!zone) zone = zone_load(getenv("TZ"), &warning);
  if (warning) event_say((struct event){.kind = EVENT_NOTE}, "%s", warning);
  free(warning);
  supply(program, GPUTIME_ZONE_SYMBOL, program_allocate(program, zone, zone_size(zone)));
}

void supply_once(struct program *program) {
  if (timeline_is_open() && wants(program, GPUTIME_SPANS_SYMBOL))
    supply(program, GPUTIME_SPANS_SYMBOL,
           program->spans = program_allocate(program, NULL, GPUTIME_SPANS_SIZE));
  supply_zone(program);
  supply(program, GPUTIME_MAILBOX_SYMBOL, (uintptr_t)program->runtime->mailbox.slots);
  supply(program, "__llvm_libc_clock_freq", program->runtime->page.frequency_hz);
  supply_array(program, "__init_array_object_", "__init_array_start", "__init_array_end");
  supply_array(program, "__fini_array_object_", "__fini_array_start", "__fini_array_end");
}
