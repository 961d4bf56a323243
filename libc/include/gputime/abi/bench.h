/* What the benchmark harness and the runner agree on. */
#ifndef GPUTIME_BENCH_ABI_H
#define GPUTIME_BENCH_ABI_H

#include <gputime/abi/test.h>

/* A benchmark is listed as a test is (see <gputime/abi/test.h>), under a name X that starts with
 * GPUTIME_BENCH_MARK. It has two kernels. GPUTIME_PASS_PREFIX X runs the loop's body once, and is
 * as close to a plain kernel as possible. GPUTIME_KERNEL_PREFIX X runs every other form. Both take:
 * a gputime_bench_record, the counter value from which its slots count, a number of rounds, a zero
 * that the compiler cannot see, a gputime_bench_form, and the number of middle blocks. */
#define GPUTIME_BENCH_MARK '$'
#define GPUTIME_PASS_PREFIX "gputime_pass$"

/* How one launch runs the benchmark's loop. */
enum gputime_bench_form {
  GPUTIME_BENCH_EMPTY,      /* The loop with no body, and nothing around it. */
  GPUTIME_BENCH_ROLLED,     /* A round is one iteration. */
  GPUTIME_BENCH_UNROLLED,   /* A round is GPUTIME_BENCH_UNROLL iterations. */
  GPUTIME_BENCH_FIRST,      /* As ROLLED, but a thread that meets BENCH_ONCE runs it and leaves. */
  GPUTIME_BENCH_PASS,       /* One iteration, in the GPUTIME_PASS_PREFIX kernel. */
  GPUTIME_BENCH_LIGHT_PASS, /* The same, but the middle blocks record no times. */
};
#define GPUTIME_BENCH_UNROLL 16

/* The middle blocks of a grid are all but this many at each end of its x axis. Blocks start in
 * order, so a middle block is never the first to start, and seldom the last to stop. */
#define GPUTIME_EDGE_BLOCKS 4096

/* When a share of the blocks were in the loop, in ticks from the launch's base value. The start is
 * stored inverted, so that an atomic maximum keeps the earliest start as well as the latest stop.
 * Atomics on one cache line queue up, so there are many slots, each padded to a cache line. */
typedef struct gputime_bench_slot {
  uint64_t inverted_start_ticks, stop_ticks;
  uint64_t middle_stop_ticks; /* Middle blocks record only this. */
  uint64_t padding[13];
} gputime_bench_slot;
#define GPUTIME_BENCH_SLOTS 128

/* What a launch measures. The host zeroes it before each. */
typedef struct gputime_bench_record {
  gputime_bench_slot slots[GPUTIME_BENCH_SLOTS];
  gputime_elapsed first; /* The first thread's loop, unless it was a single pass. */
  uint32_t strayed;      /* Not 0 if some thread did not finish exactly one loop. */
  uint32_t kept;         /* A place to store results, so that the compiler must work them out. */
} gputime_bench_record;

/* Whether each iteration needs a launch of its own. If a grid looped instead, each block would go
 * over only its own part of the data, which would then stay in its nearest cache however large the
 * whole is. */
GPUTIME_PORTABLE bool gputime_bench_launches_each(const gputime_test_options *options,
                                                  bool many_blocks) {
  return options->cold || (many_blocks && !options->in_kernel);
}

#endif
