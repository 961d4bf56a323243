/* What a C++ compiler calls on its own, as the Itanium ABI describes. */
#include <stdio.h>
#include <stdlib.h>

#include "../internal.h"
#include "../stdlib/lock.h"

/* The compiler passes its address to __cxa_atexit(), to identify the image. */
char __dso_handle;

/* The compiler does not look at the result, so a failure must end the program. */
int __cxa_atexit(void (*destroy)(void *), void *object, void *image) {
  (void)image;
  if (!__gputime_destroy_at_exit(destroy, object)) return 0;
  fputs("too many static objects have destructors\n", stderr);
  abort();
}

void __cxa_pure_virtual(void) {
  fputs("a pure virtual function was called\n", stderr);
  abort();
}

/* Guards a function's static variable. The compiler's own code reads the first byte. */
struct guard {
  uint32_t is_built, lock;
};

/* Returns 1 in the one thread that is to construct the variable, and 0 in the others once it has.
 * Where lanes run in lock step, only the first takes the lock, or they would deadlock. The others
 * wait for it anyway, at the end of the compiler's branch. */
int __cxa_guard_acquire(struct guard *guard) {
  if (GPUTIME_ARCH_LOCKSTEP && !gputime_first_lane()) return 0;
  lock(&guard->lock);
  if (!guard->is_built) return 1;
  unlock(&guard->lock);
  return 0;
}

void __cxa_guard_release(struct guard *guard) {
  gputime_arch_exchange(&guard->is_built, 1);
  unlock(&guard->lock);
}
