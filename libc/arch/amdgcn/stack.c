/* The overflow checks that `gputime cc` adds to an AMD image whose need for stack cannot be worked
 * out. They are marked as used because at -O0 LLVM 19 crashes on a function that nothing calls. */
#include <gputime/abi/launch.h>
#include <gputime/detail/arch.h>

/* The 32-bit word of an HSA dispatch packet that has each lane's bytes of stack. */
#define STACK_SIZE_WORD 6

GPUTIME_GLOBAL gputime_stack __gputime_stack;

#define ON_STACK __attribute__((address_space(5)))

/* Tells the host and traps if `size` bytes from `start` pass the end of the stack, which grows
 * upwards from address 0. */
GPUTIME_INLINE void check(ON_STACK char *start, uint64_t size) {
  __attribute__((address_space(4))) const uint32_t *packet = __builtin_amdgcn_dispatch_ptr();
  if (__builtin_elementwise_add_sat((uint64_t)(uint32_t)start, size) <= packet[STACK_SIZE_WORD])
    return;
  __atomic_store_n((uint64_t *)__gputime_stack.overflowed, 1, __ATOMIC_RELAXED);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __builtin_trap();
}

/* Checks an alloca. Its size is passed as a pointer, by its offset from null. */
[[gnu::noinline, gnu::used]] void __gputime_check_alloca(ON_STACK char *start, const char *size) {
  check(start, (uint64_t)size);
}

/* Checks the caller's frame. A function saves registers on the stack before it can call this, so
 * this also checks for a margin in which the next one can do so. The margin is a local array so
 * that the compiler counts it too, wherever it sizes a stack itself. */
[[gnu::noinline, gnu::used]] void __gputime_check_frame(void) {
  char margin[1024];
  ON_STACK char *start = (ON_STACK char *)margin;
  __asm__ volatile("" : "+v"(start));
  check(start, sizeof margin);
}
