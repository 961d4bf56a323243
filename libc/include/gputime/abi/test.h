/* What the test harness and the runner agree on. */
#ifndef GPUTIME_TEST_ABI_H
#define GPUTIME_TEST_ABI_H

#include <gputime/abi/failure.h>
#include <gputime/detail/elapsed.h>

/* A kernel KERNEL_PREFIX X runs the tests that the variable LIST_PREFIX X names: it takes an index
 * into that list and goes on from there while the host lets it. The variable holds the options that
 * those tests share, then for each the strings "Suite.Name", its line and its file. */
#define GPUTIME_KERNEL_PREFIX "gputime_kernel$"
#define GPUTIME_LIST_PREFIX "gputime_list$"

/* `gputime cc` gathers the functions BODY_PREFIX Suite$Name into such kernels. It finds each by an
 * undefined symbol PLACE_PREFIX Suite$Name$line$file, which the link then drops. In a defined one,
 * lld would take an @ in the path for a version. The test's weak variable UNGATHERED_PREFIX
 * Suite$Name stays in the image only if the test was missed. */
#define GPUTIME_BODY_PREFIX "gputime_test$"
#define GPUTIME_PLACE_PREFIX "gputime_place$"
#define GPUTIME_UNGATHERED_PREFIX "gputime_ungathered$"

/* A TYPED_TEST is listed as "Suite/#.Name", and the uint32_t CASES_PREFIX X counts its types. A
 * TEST_P is listed as "Suite.Name/#". Each instantiation of its suite has a count CASES_PREFIX
 * Suite$Prefix, and a kernel CHOOSER_PREFIX Suite$Prefix that makes one of its values the current
 * one. All these kernels take the number of a case, and run only that one. */
#define GPUTIME_CASES_PREFIX "gputime_cases$"
#define GPUTIME_CHOOSER_PREFIX "gputime_choose$"

/* How a result names its test. Undefined behaviour can lead a kernel into another test's code. */
#define GPUTIME_TEST_ID(line, index) ((uint64_t)(line) << 32 | (index))

#define GPUTIME_BUFFERS 8

/* The most that a guard has. On NVIDIA it ends where the GPU itself starts to notice a write. */
#define GPUTIME_GUARD_BYTES 256

/* What the runner has prepared for the running test, beyond its launch. */
#define GPUTIME_PREPARED_SYMBOL "__gputime_prepared"
typedef struct gputime_prepared {
  uint64_t buffers[GPUTIME_BUFFERS]; /* Their addresses, or 0. */
  uint32_t shared_bytes;             /* The dynamic shared memory that was asked for. */
  uint32_t is_guarded;               /* 1 if a guard follows that, to catch writes. */
} gputime_prepared;

/* What may follow the name in TEST(). A shape that is all zeros leaves the choice to the runner. */
typedef struct gputime_test_options {
  uint32_t blocks, blocks_y, blocks_z, threads, threads_y, threads_z;
  uint32_t shared_bytes;                  /* Dynamic shared memory for each block. */
  uint32_t cluster, cluster_y, cluster_z; /* The blocks in a cluster. */
  uint32_t cooperative;                   /* All blocks run at once, and may wait for each other. */
  uint32_t blocks_per_sm;                 /* Leave registers for this many blocks; by default 1. */
  uint64_t buffers[GPUTIME_BUFFERS];      /* The sizes of those that gputime_buffer() gives. */

  /* Only for benchmarks. */
  unsigned char cold;              /* Each iteration finds other data in the cache. */
  unsigned char in_kernel;         /* Loop inside one launch, though there are many blocks. */
  double bytes, items, operations; /* In one iteration of the whole grid, or 0. */
  unsigned char swept;             /* BENCH_SWEEP() sets this, and... */
  int64_t param;                   /* ...the value that goes at the end of the name. */
} gputime_test_options;

/* A lone thread sends this when its test ends. For a grid, the host sets it and reads it back. */
#define GPUTIME_RECORD_SYMBOL "__gputime_test_record"
typedef struct gputime_test_record {
  uint64_t failures, skips;
  uint64_t stops; /* Skips and failed ASSERTs. */

  /* A lone thread's stopwatch. */
  gputime_stamp start, stop;
  uint64_t cycle_bits;

  /* A grid's extent, counted from base_ticks. The start is inverted, so both are maxima. */
  uint64_t base_ticks, inverted_start_ticks, stop_ticks;

  uint64_t test_id;          /* The GPUTIME_TEST_ID of the test that has ended. */
  uint64_t finished_threads; /* How many of a grid's threads have reached its end. */

  uint64_t fatal_failures; /* Failed ASSERTs. */
  uint64_t overran;        /* 1 if the guard after its shared memory was written. */
  uint64_t log;            /* In a user's own program: where the slots for failures are, or 0. */
} gputime_test_record;

#endif
