/* The CPU target's hardware: whoever loads an image fills in this table. */
#ifndef GPUTIME_CPU_MACHINE_H
#define GPUTIME_CPU_MACHINE_H

#include <gputime/abi/launch.h>

#define GPUTIME_MACHINE_SYMBOL "gputime_cpu_machine"

/* An image has this symbol if it uses shared memory. */
#define GPUTIME_SHARED_MEMORY_SYMBOL "gputime_cpu_shared_memory"

typedef struct gputime_machine {
  uint64_t (*ticks)(void);
  uint64_t (*cycles)(void);
  uint32_t cycle_bits;
  void (*nap)(uint64_t ns);
  const gputime_position *(*position)(void);
  void (*end_thread)(void);      /* Does not return. */
  uint32_t (*host_thread)(void); /* Counts from 0 in each launch. */
  void (*barrier)(void);         /* Waits for each thread of the block that has not ended. */
} gputime_machine;

#endif
