/* An image that has been loaded on a device: its variables and its memory. Where these functions
 * cannot go on, they end the worker. */
#ifndef GPUTIME_MODULE_H
#define GPUTIME_MODULE_H

#include "runtime.h"

struct module {
  struct runtime *runtime;
  const struct image *image;
  void *handle;              /* The back end's. */
  LIST(void *) allocations;  /* Device memory to free when it is unloaded. */
  gputime_page page;         /* The last clock page that it was given. */
  uint64_t local_threads;    /* How many threads the per-thread storage has room for. */
  uint64_t spans;            /* The address of its span buffer, or 0 if it records none. */
  uint64_t stack_size;       /* For struct launch: each thread's stack, or 0 for the default. */
  gputime_prepared prepared; /* What prepare() last gave it. */
  uint64_t eviction_buffer;  /* What evict_caches() writes to, or 0 until it is needed. */
};

/* Loads the image, which must outlast the module. It supplies no services yet. */
void module_load(struct module *module, struct runtime *runtime, const struct image *image);

/* Frees its device memory too. */
void module_unload(struct module *module);

/* The bytes of stack that a thread may use, in an image that checks for overflow through a
 * gputime_stack. */
uint64_t guarded_stack_size(const struct runtime *runtime);

/* Ends the worker after a back end's call has failed: with EVENT_CRASHED for a fault or a stack
 * overflow, and otherwise with EVENT_REFUSED. */
_Noreturn void module_give_up(const struct module *module, const gputime_error *error);

/* Copy to and from a variable. In an older image a struct may be shorter: it gets what fits, and
 * the rest reads as zeros. */
void module_write(struct module *module, const char *name, const void *from, size_t size);
void module_read(struct module *module, const char *name, void *to, size_t size);

/* Gives the image the clock's newest page, if it reads the clock and has an older one. Call it
 * between kernels. Time stays right without this, but a fresh page is quicker to read. */
void module_write_page(struct module *module);

/* Returns the address of device memory that lasts as long as the module. It holds a copy of
 * `bytes`, or zeros if that is NULL. */
uint64_t module_allocate(struct module *module, const void *bytes, size_t size);

/* Copies from any device address to the host. */
void module_fetch(struct module *module, void *to, uint64_t address, size_t size);

#endif
