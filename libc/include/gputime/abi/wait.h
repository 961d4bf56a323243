/* What the host and a device's bounded waits tell each other. See <gputime/wait.h>. */
#ifndef GPUTIME_ABI_WAIT_H
#define GPUTIME_ABI_WAIT_H

#include <gputime/detail/base.h>

/* A thread whose wait ran out. */
typedef struct gputime_timeout {
  uint64_t waited_ns;
  uint64_t limit_ns;            /* The limit in force: its own, or the host's. */
  uint64_t detail;              /* What the wait was given to report, such as the peer's rank. */
  uint32_t block[3], thread[3]; /* blockIdx and threadIdx. */
  uint64_t line;                /* Written last, and 0 until the rest is whole. */
  char file[72];                /* The end of the source's name, and a zero. */
} gputime_timeout;

#define GPUTIME_MOST_TIMEOUTS 128

/* In the host's memory, which outlasts a trap. */
typedef struct gputime_wait_log {
  uint64_t cancelled; /* The host can set this even while its driver takes no calls. */
  uint64_t after_cancelled[15];
  gputime_timeout timeouts[GPUTIME_MOST_TIMEOUTS];
} gputime_wait_log;

/* The order that ends every wait. */
#define GPUTIME_CANCEL_ORDER GPUTIME_UNKNOWN

/* In the device's memory, where a look costs no trip across the bus. */
typedef struct gputime_waits {
  uint64_t order;   /* 0, or a limit in nanoseconds for every wait, or GPUTIME_CANCEL_ORDER. */
  uint64_t log;     /* The address of the gputime_wait_log. */
  uint64_t claimed; /* How many threads have asked for a place in the log... */
  uint64_t written; /* ...and whether any has filled its place in. */
} gputime_waits;

GPUTIME_STATIC_ASSERT(sizeof(gputime_timeout) == 128,
                      "a new layout needs a new GPUTIME_PAGE_VERSION");

#endif
