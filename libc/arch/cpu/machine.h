/* The CPU target's hardware: whoever loads an image fills in this table. */
#ifndef GPUTIME_CPU_MACHINE_H
#define GPUTIME_CPU_MACHINE_H

#include <gputime/abi/launch.h>

#define GPUTIME_MACHINE_SYMBOL "gputime_cpu_machine"

typedef struct gputime_machine {
  uint64_t (*ticks)(void);
  uint64_t (*cycles)(void);
  uint32_t cycle_bits;
  void (*nap)(uint64_t ns);
  const gputime_position *(*position)(void);
  void (*end_thread)(void);      /* Does not return. */
  uint32_t (*host_thread)(void); /* Counts from 0 in each launch. */
} gputime_machine;

#endif
