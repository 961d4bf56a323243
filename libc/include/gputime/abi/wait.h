/* What the host and a device's bounded waits tell each other. See <gputime/wait.h>. */
#ifndef GPUTIME_ABI_WAIT_H
#define GPUTIME_ABI_WAIT_H

#include <gputime/detail/base.h>

/* A thread whose wait ran out. */
typedef struct gputime_timeout {
  uint64_t waited_ns;           /* GPUTIME_UNKNOWN if the counter's rate is. */
  uint64_t limit_ns;            /* The limit in force: its own, or the host's. */
  uint64_t detail;              /* What the wait was given to report, such as the peer's rank. */
  uint32_t block[3], thread[3]; /* blockIdx and threadIdx. */
  uint64_t line; /* The wait's source line. It is written last, and is 0 until then. */
  char file[72]; /* The last 71 bytes of the file's name, and a zero. */
} gputime_timeout;

/* Later timeouts are not recorded. */
#define GPUTIME_MOST_TIMEOUTS 128

/* The record of timeouts. It is in the host's memory, so it can still be read after a trap. */
typedef struct gputime_wait_log {
  uint64_t cancelled; /* 1 after a cancel. The host can set this even while its driver is stuck. */
  uint64_t after_cancelled[15]; /* Pads that to a cache line. */
  gputime_timeout timeouts[GPUTIME_MOST_TIMEOUTS];
} gputime_wait_log;

/* The order that ends every wait. */
#define GPUTIME_CANCEL_ORDER GPUTIME_UNKNOWN

/* The host's orders to all waits. They are in device memory, which is cheap to poll. */
typedef struct gputime_waits {
  uint64_t order;   /* 0, or a limit in nanoseconds for every wait, or GPUTIME_CANCEL_ORDER. */
  uint64_t log;     /* The device's address for the gputime_wait_log, or 0. */
  uint64_t claimed; /* How many threads have asked for a place in the log. */
  uint64_t written; /* 1 once any of them has filled its place in. */
} gputime_waits;

GPUTIME_STATIC_ASSERT(sizeof(gputime_timeout) == 128,
                      "a new layout needs a new GPUTIME_PAGE_VERSION");

#endif
