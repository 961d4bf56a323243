/* The three kernels of a program. _begin and _end run on one thread, _start on every thread. */
#include <unistd.h>

#include <gputime/abi/image.h>
#include <gputime/thread.h>

#include "../libc/internal.h"

GPUTIME_ARCH_LINKER_ARRAY(callback, __init_array_start);
GPUTIME_ARCH_LINKER_ARRAY(callback, __init_array_end);

GPUTIME_GLOBAL gputime_descriptor __gputime_descriptor = GPUTIME_DESCRIPTOR;

GPUTIME_GLOBAL uint32_t __gputime_stages_done = 0;

uint64_t __gputime_begin_ticks;

int main(int argc, char **argv, char **envp);

GPUTIME_KERNEL void _begin(int argc, char **argv, char **envp) {
  (void)argc, (void)argv;
  __gputime_begin_ticks = gputime_fixed_frequency_clock();
  environ = envp;
  for (size_t i = 0; i < (size_t)(__init_array_end - __init_array_start); i++)
    __init_array_start[i]();
  __gputime_stages_done = 1;
}

/* The program's status is the OR of what all threads return. See <gputime/abi/launch.h> for
 * `returned`, which is a copy of it in the host's memory. */
GPUTIME_KERNEL void _start(int argc, char **argv, char **envp, uint32_t *status,
                           uint64_t *returned) {
  uint32_t result = (uint32_t)main(argc, argv, envp);
  /* Only new bits are sent, so if a whole grid fails, few of its threads cross the bus. */
  if (!result || !(result &= ~*(volatile uint32_t *)status)) return;
  for (uint32_t bits = result; bits; bits &= bits - 1)
    gputime_arch_release(&returned[__builtin_ctz(bits)], 1);
  gputime_arch_or(status, result);
}

GPUTIME_KERNEL void _end(int status) {
  (void)status;
  __gputime_run_exit_handlers();
  __gputime_stages_done = 2;
}
