/* An image that has been loaded on a device: its variables and its memory. Where these functions
 * cannot go on, they end the worker. */
#ifndef GPUTIME_MODULE_H
#define GPUTIME_MODULE_H

#include "runtime.h"

struct module {
  struct runtime *runtime;
  const struct image *image;
  void *handle; /* The back end's. */
  LIST(void *) allocations;
  gputime_page page;         /* The last that it was given. */
  uint64_t local_threads;    /* How many threads the per-thread storage has room for. */
  uint64_t spans;            /* Its span buffer, if it has spans and is traced. */
  uint64_t stack_size;       /* For its launches. */
  gputime_prepared prepared; /* What prepare() last gave it. */
  uint64_t filler;           /* What cold benchmarks fill the cache with, once one has run. */
};

void module_load(struct module *module, struct runtime *runtime, const struct image *image);
void module_unload(struct module *module);

/* The bytes that a thread may use in an image that has a gputime_stack. */
uint64_t guarded_stack_size(const struct runtime *runtime);

/* Ends the worker, with the device's fault or its refusal as the cause. */
_Noreturn void module_give_up(const struct module *module, const gputime_error *error);

/* Copy to and from a variable. In an older image a struct may be shorter: it gets what fits, and
 * the rest reads as zeros. */
void module_write(struct module *module, const char *name, const void *from, size_t size);
void module_read(struct module *module, const char *name, void *to, size_t size);

/* Call it between kernels. Hands over the clock's newest page, if the image needs one and lacks it.
 * Its kernels follow the clock without that, but the reads of a fresh page are quicker. */
void module_write_page(struct module *module);

/* Device memory that lasts as long as the module: a copy of `bytes`, or zeros. */
uint64_t module_allocate(struct module *module, const void *bytes, size_t size);
void module_fetch(struct module *module, void *to, uint64_t address, size_t size);

#endif
