/* Single launches of a benchmark's kernels. */
#ifndef GPUTIME_TRIAL_H
#define GPUTIME_TRIAL_H

#include <gputime/abi/bench.h>

#include "program.h"

/* A benchmark that is being measured. Set the first three fields, and leave the rest zero. */
struct trial {
  struct program *program;
  const char *kernel_id; /* As in struct test. */
  struct launch launch;  /* All but its kernel and its arguments. */
  uint64_t record;       /* The device address of its gputime_bench_record, or 0 at first. */
  struct result result;  /* Of the latest launch. */
  bool stopped;          /* It has failed or been skipped, and the supervisor has been told. */
};

/* The times of one launch. */
struct timing {
  double grid_ns;         /* From the first warp's entry into the loop to the last one's exit. */
  double first_ns;        /* The same for the first thread alone. A single pass does not give it. */
  double hz;              /* The processor's speed during that thread's loop, or NaN. */
  bool middle_ended_last; /* The last to end was a middle block; see <gputime/abi/bench.h>. */
};

/* Launches one form of the benchmark, with that many rounds of its loop. Once the trial has
 * stopped, it launches nothing and gives infinite times. */
struct timing run_form(struct trial *trial, enum gputime_bench_form form, uint32_t rounds);

/* Fills the device's caches with other data. */
void evict_caches(struct trial *trial);

#endif
