/* What the test harness and the runner agree on. */
#ifndef GPUTIME_TEST_ABI_H
#define GPUTIME_TEST_ABI_H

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

/* How a result names its test. Undefined behaviour can lead a kernel into another test's code. */
#define GPUTIME_TEST_ID(line, index) ((uint64_t)(line) << 32 | (index))

/* What may follow the name in TEST(). A shape that is all zeros leaves the choice to the runner. */
typedef struct gputime_test_options {
  uint32_t blocks, blocks_y, blocks_z, threads, threads_y, threads_z;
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
} gputime_test_record;

/* A benchmark is listed as a test is, under an X that starts with BENCH_MARK. Its kernel takes this
 * record, a number of rounds, the iterations in a round (0, 1 or BENCH_UNROLL), and a zero. */
#define GPUTIME_BENCH_MARK '$'
#define GPUTIME_BENCH_UNROLL 16
typedef struct gputime_bench_record {
  gputime_elapsed first; /* The first thread's loop. */
  uint32_t strayed;      /* Some thread did not finish exactly one loop. */
  uint32_t kept;         /* Only there to be written. */
} gputime_bench_record;

/* A test's first failures are shown, and the rest are counted. */
#define GPUTIME_FAILURES_SHOWN_ALONE 100
#define GPUTIME_FAILURES_SHOWN_IN_GRID 5

enum gputime_check {
  GPUTIME_CHECK_EQ,
  GPUTIME_CHECK_NE,
  GPUTIME_CHECK_LT,
  GPUTIME_CHECK_LE,
  GPUTIME_CHECK_GT,
  GPUTIME_CHECK_GE,
  GPUTIME_CHECK_TRUE,
  GPUTIME_CHECK_FALSE,
  GPUTIME_CHECK_NEAR,
  GPUTIME_CHECK_FAIL,
  GPUTIME_CHECK_SKIP,
  GPUTIME_CHECK_HOST, /* Never sent: a failure that the host found, such as a hang. */
};

enum gputime_kind {
  GPUTIME_KIND_NONE,
  GPUTIME_KIND_BOOL,
  GPUTIME_KIND_SIGNED,
  GPUTIME_KIND_UNSIGNED,
  GPUTIME_KIND_POINTER,
  GPUTIME_KIND_FLOAT, /* Its own 32 bits: to widen it could flush it to zero. */
  GPUTIME_KIND_DOUBLE,
  GPUTIME_KIND_STRING, /* In a letter, a text follows unless the pointer is null. */
};

typedef struct gputime_value {
  enum gputime_kind kind;
  uint64_t bits;
} gputime_value;

#endif
