/* Single launches of a benchmark's kernels. */
#ifndef GPUTIME_TRIAL_H
#define GPUTIME_TRIAL_H

#include <gputime/abi/bench.h>

#include "program.h"

struct trial {
  struct program *program;
  const char *kernel_id;
  struct launch launch; /* All but its kernel and its arguments. */
  uint64_t record;      /* On the device. */
  struct result result;
  bool stopped; /* It has failed or been skipped, and said so. */
};

struct timing {
  double grid_ns;  /* From the first warp's entry into the loop to the last one's exit. */
  double first_ns; /* The first thread's own loop, unless it was a single pass... */
  double hz;       /* ...and its processor's speed there, or NaN. */
  bool middle_ended_last;
};

/* Once the trial has stopped, it launches nothing and every time is endless. */
struct timing run_form(struct trial *trial, enum gputime_bench_form form, uint32_t rounds);

/* Fills the device's caches with other data. */
void evict_caches(struct trial *trial);

#endif
