/* The handlers and destructors that run when a program ends. */
#include <stdlib.h>

#include <gputime/thread.h>

#include "../internal.h"

#define MAX_HANDLERS 4096 /* C asks for 32, but C++ takes one for each static object. */

GPUTIME_ARCH_LINKER_ARRAY(callback, __fini_array_start);
GPUTIME_ARCH_LINKER_ARRAY(callback, __fini_array_end);

/* A handler from atexit() has `plain` and a null `destroy`. One type would not do for both, as a
 * GPU cannot call a function through a pointer of another type. */
static struct handler {
  void (*destroy)(void *object);
  union {
    void *object;
    callback plain;
  };
} handlers[MAX_HANDLERS];
static uint64_t registered;

static int add(struct handler handler) {
  uint64_t index = gputime_arch_add(&registered, 1);
  if (index >= MAX_HANDLERS) return -1;
  handlers[index] = handler;
  return 0;
}

int atexit(callback handler) { return add((struct handler){.plain = handler}); }

int __gputime_destroy_at_exit(void (*destroy)(void *), void *object) {
  return add((struct handler){destroy, {object}});
}

static void call(struct handler handler) {
  if (handler.destroy)
    handler.destroy(handler.object);
  else
    handler.plain();
}

void __gputime_run_exit_handlers(void) {
  static size_t destroyed;
  size_t destructors = (size_t)(__fini_array_end - __fini_array_start);
  if (registered > MAX_HANDLERS) registered = MAX_HANDLERS;
  while (registered || destroyed < destructors)
    call(registered ? handlers[--registered]
                    : (struct handler){.plain = __fini_array_start[destructors - ++destroyed]});
}
