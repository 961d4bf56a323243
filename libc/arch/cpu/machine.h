/* The CPU target's hardware: whoever loads an image fills in this table. */
#ifndef GPUTIME_CPU_MACHINE_H
#define GPUTIME_CPU_MACHINE_H

#include <gputime/abi/launch.h>

#define GPUTIME_MACHINE_SYMBOL "gputime_cpu_machine"

/* An image has this symbol only if it uses shared memory. */
#define GPUTIME_SHARED_MEMORY_SYMBOL "gputime_cpu_shared_memory"

typedef struct gputime_machine {
  uint64_t (*ticks)(void);                   /* gputime_fixed_frequency_clock() */
  uint64_t (*cycles)(void);                  /* gputime_processor_clock() */
  uint32_t cycle_bits;                       /* gputime_processor_clock_bits() */
  void (*nap)(uint64_t ns);                  /* gputime_arch_nap() */
  const gputime_position *(*position)(void); /* That of the calling thread. */
  void (*end_thread)(void);                  /* Leaves the kernel, and does not return. */
  uint32_t (*host_thread)(void); /* The calling host thread's number, from 0 in each launch. */
  void (*barrier)(void);         /* Waits for each thread of the block that has not ended. */
} gputime_machine;

#endif
