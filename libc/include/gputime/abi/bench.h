/* What the benchmark harness and the runner agree on. */
#ifndef GPUTIME_BENCH_ABI_H
#define GPUTIME_BENCH_ABI_H

#include <gputime/abi/test.h>

/* A benchmark is listed as a test is, under an X that starts with BENCH_MARK. It has two kernels.
 * PASS_PREFIX X makes one pass of the loop, and is as near to a plain kernel as can be.
 * KERNEL_PREFIX X does all else. Both take a gputime_bench_record, the counter's value from which
 * its slots count, a number of rounds, a zero, a gputime_bench_form and the number of
 * middle blocks. */
#define GPUTIME_BENCH_MARK '$'
#define GPUTIME_PASS_PREFIX "gputime_pass$"

enum gputime_bench_form {
  GPUTIME_BENCH_EMPTY,      /* The loop with no body, and nothing around it. */
  GPUTIME_BENCH_ROLLED,     /* A round is one iteration. */
  GPUTIME_BENCH_UNROLLED,   /* A round is BENCH_UNROLL of them. */
  GPUTIME_BENCH_FIRST,      /* As ROLLED, but a thread that meets BENCH_ONCE runs it and leaves. */
  GPUTIME_BENCH_PASS,       /* The other kernel. */
  GPUTIME_BENCH_LIGHT_PASS, /* The same, but the middle blocks note nothing. */
};
#define GPUTIME_BENCH_UNROLL 16

/* Blocks start in order. All but this many at each end of a grid's x axis are its middle blocks:
 * they are never the first to start, and seldom the last to stop. */
#define GPUTIME_EDGE_BLOCKS 4096

/* When some blocks were in the loop. The start is inverted, so both are maxima. Atomics on one
 * cache line take turns, and so there are many slots, each with a line to itself. */
typedef struct gputime_bench_slot {
  uint64_t inverted_start_ticks, stop_ticks;
  uint64_t middle_stop_ticks; /* Middle blocks note this in place of both. */
  uint64_t padding[13];
} gputime_bench_slot;
#define GPUTIME_BENCH_SLOTS 128

/* All zeros before each launch. */
typedef struct gputime_bench_record {
  gputime_bench_slot slots[GPUTIME_BENCH_SLOTS];
  gputime_elapsed first; /* The first thread's loop, unless it was a single pass. */
  uint32_t strayed;      /* Some thread did not finish exactly one loop. */
  uint32_t kept;         /* Only there to be written. */
} gputime_bench_record;

/* Whether each iteration is a launch. In a loop, the blocks of a grid would each go over their own
 * part of the data, which is then in their nearest cache however large the whole is. */
GPUTIME_PORTABLE bool gputime_bench_launches_each(const gputime_test_options *options,
                                                  bool many_blocks) {
  return options->cold || (many_blocks && !options->in_kernel);
}

#endif
