/* What the test harness and the runner agree on. */
#ifndef GPUTIME_TEST_ABI_H
#define GPUTIME_TEST_ABI_H

#include <gputime/abi/failure.h>
#include <gputime/detail/elapsed.h>

/* The names below are prefixes of symbols; GPUTIME_ is left off in these comments.
 *
 * The kernel KERNEL_PREFIX X runs the tests that the variable LIST_PREFIX X lists. It takes an
 * index into that list, and runs the tests from there on until the host tells it to stop. The
 * variable holds the gputime_test_options that those tests share, and then three strings for each:
 * "Suite.Name", its line and its file. */
#define GPUTIME_KERNEL_PREFIX "gputime_kernel$"
#define GPUTIME_LIST_PREFIX "gputime_list$"

/* A test's body is the function gputime_test$Suite$Name, and `gputime cc` gathers those into such
 * kernels. It finds each test by a symbol PLACE_PREFIX Suite$Name$line$file, which the link then
 * drops. That symbol is left undefined, because in a defined one lld would take an @ in the path
 * for a symbol version. The test's weak variable UNGATHERED_PREFIX Suite$Name stays in the image
 * only if the test was missed. */
#define GPUTIME_PLACE_PREFIX "gputime_place$"
#define GPUTIME_UNGATHERED_PREFIX "gputime_ungathered$"

/* A TYPED_TEST is listed as "Suite/#.Name", and the uint32_t CASES_PREFIX X counts its types. A
 * TEST_P is listed as "Suite.Name/#". Each instantiation of its suite has a count CASES_PREFIX
 * Suite$Prefix, and a kernel CHOOSER_PREFIX Suite$Prefix that makes one of its values the current
 * one. All these kernels take the number of a case, and run only that one. */
#define GPUTIME_CASES_PREFIX "gputime_cases$"
#define GPUTIME_CHOOSER_PREFIX "gputime_choose$"

/* Identifies a test in its result, because undefined behaviour can lead a kernel into another
 * test's code. `line` is the test's source line, and `index` its place in the kernel's list. */
#define GPUTIME_TEST_ID(line, index) ((uint64_t)(line) << 32 | (index))

/* The most buffers that a test can ask for. */
#define GPUTIME_BUFFERS 8

/* The most bytes in the guard that follows dynamic shared memory, to catch writes past its end. On
 * NVIDIA the guard ends where the GPU itself starts to catch them. */
#define GPUTIME_GUARD_BYTES 256

/* What the runner has prepared for the running test, beyond its launch. */
#define GPUTIME_PREPARED_SYMBOL "__gputime_prepared"
typedef struct gputime_prepared {
  uint64_t buffers[GPUTIME_BUFFERS]; /* The device address of each buffer, or 0. */
  uint32_t shared_bytes;             /* The dynamic shared memory that was asked for. */
  uint32_t is_guarded;               /* 1 if a guard follows that, to catch writes. */
} gputime_prepared;

/* What may follow the name in TEST(). A shape that is all zeros leaves the choice to the runner. */
typedef struct gputime_test_options {
  uint32_t blocks, blocks_y, blocks_z, threads, threads_y, threads_z;
  uint32_t shared_bytes;                  /* Dynamic shared memory for each block. */
  uint32_t cluster, cluster_y, cluster_z; /* The blocks in a cluster along each axis, or 0. */
  uint32_t cooperative;                   /* All blocks run at once, and may wait for each other. */
  uint32_t blocks_per_sm;                 /* Leave registers for this many blocks; by default 1. */
  uint64_t buffers[GPUTIME_BUFFERS]; /* The bytes in each buffer that gputime_buffer() gives. */

  /* Only for benchmarks. */
  unsigned char cold;              /* Evict the cache before each iteration. */
  unsigned char in_kernel;         /* Loop inside one launch, though there are many blocks. */
  double bytes, items, operations; /* In one iteration of the whole grid, or 0. */
  unsigned char swept;             /* 1 if it comes from BENCH_SWEEP(). */
  int64_t param;                   /* The swept value, which ends the benchmark's name. */
} gputime_test_options;

/* What a test has counted and timed. A test of one thread sends this in a letter when it ends. For
 * a grid, the host sets the variable before the launch and reads it back afterwards. */
#define GPUTIME_RECORD_SYMBOL "__gputime_test_record"
typedef struct gputime_test_record {
  uint64_t failures, skips; /* Failed checks and skips, over all threads. */
  uint64_t stops;           /* Skips and failed ASSERTs. */

  /* For a test of one thread: its counters at each end, and the cycle counter's width in bits. */
  gputime_stamp start, stop;
  uint64_t cycle_bits;

  /* For a grid: its first start and last stop, in ticks after base_ticks, which the host sets. The
   * start is stored inverted, so that an atomic maximum serves for both. */
  uint64_t base_ticks, inverted_start_ticks, stop_ticks;

  uint64_t test_id;          /* The GPUTIME_TEST_ID of the test that has ended. */
  uint64_t finished_threads; /* How many of a grid's threads have reached its end. */

  uint64_t fatal_failures; /* Failed ASSERTs. */
  uint64_t overran;        /* 1 if the guard after its shared memory was written. */
  uint64_t log;            /* In a user's own program: where the slots for failures are, or 0. */
} gputime_test_record;

#endif
