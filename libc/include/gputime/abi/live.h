/* The live block: device memory through which the host corrects the clocks of running kernels.
 * docs/how-it-works.md explains why no reader sees time step back. */
#ifndef GPUTIME_ABI_LIVE_H
#define GPUTIME_ABI_LIVE_H

#include <gputime/abi/page.h>
#include <gputime/abi/wait.h>

/* What a counter of nanoseconds needs for one kind of read. One load fetches it with the end of its
 * lease, so a copy that has grown stale in a cache says so itself. */
typedef struct gputime_quick {
  uint64_t base;
  uint32_t rate;  /* Times 2^31. It is 0 only in a block of zeros. */
  uint32_t until; /* It holds while ticks >> GPUTIME_LEASE_SHIFT is below this, modulo 2^32. */
} gputime_quick;

#define GPUTIME_LEASE_SHIFT 20 /* About 1 ms, so the longest lease is 26 days. */

enum gputime_quick_kind {
  GPUTIME_QUICK_MONOTONIC, /* ns = base + ticks * rate */
  GPUTIME_QUICK_REALTIME,  /* The same. */
  GPUTIME_QUICK_DEADLINE,  /* A deadline `ns` away is base + ns * rate ticks away. */
  GPUTIME_QUICK_DURATION,  /* ns = ticks * rate, and `base` is the step. */
  GPUTIME_QUICK_ERROR,     /* `rate` is the error bound in whole nanoseconds. */
  GPUTIME_QUICK_KINDS
};

/* The host writes all of this at once. Only its aligned 8-byte words need arrive whole. */
typedef struct gputime_lease {
  gputime_quick quick[GPUTIME_QUICK_KINDS];
  uint64_t until_ticks; /* The host will not move the line before the counter reaches this. */
  /* Bit 0 chooses the page in force, and bit 32 the floor. The low half counts pages, and the high
   * half the times that the counter has jumped so far ahead that the clock had to be set back.
   * It is 0 only in a block of zeros. */
  uint64_t version;
} gputime_lease;

/* The parts that the host and the device write lie in different cache lines, of 128 bytes. */
typedef struct gputime_live {
  gputime_lease lease;
  gputime_waits *waits; /* As in the page, for kernels that are given only this address. */
  uint64_t after_lease[3];
  uint64_t floor_ns[2]; /* The latest time that any thread has read without a lease. */
  uint64_t after_floor[14];
  gputime_page pages[2]; /* The host fills in the one that is not in force. */
} gputime_live;

GPUTIME_STATIC_ASSERT(sizeof(gputime_live) == 880, "a new layout needs a new GPUTIME_PAGE_VERSION");

/* A scale below 2 as a rate of 32 bits, rounded down. */
GPUTIME_PORTABLE uint32_t gputime_narrow_rate(const gputime_scale *scale) {
  return (uint32_t)(scale->whole << 31 | scale->fraction >> 33);
}

/* The page's numbers for one kind of read, but for the error bound and with no lease. */
GPUTIME_PORTABLE gputime_quick gputime_quick_of(const gputime_page *page, int kind) {
  gputime_quick quick = {0, 0, 0};
  if (kind == GPUTIME_QUICK_DEADLINE) {
    /* A step, as the counter may have been just about to advance, and 1 to round up. */
    quick.base = page->step_ticks + 1;
    quick.rate = gputime_narrow_rate(&page->ticks_per_ns) + 1;
  } else if (kind == GPUTIME_QUICK_DURATION) {
    quick.base = page->step_ticks;
    quick.rate = gputime_narrow_rate(&page->ns_per_tick);
  } else if (kind != GPUTIME_QUICK_ERROR) {
    const gputime_line *line = kind == GPUTIME_QUICK_REALTIME ? &page->realtime : &page->monotonic;
    quick.base = line->origin_ns;
    quick.rate = line->narrow_rate;
  }
  return quick;
}

GPUTIME_PORTABLE int gputime_quick_holds(gputime_quick quick, uint64_t ticks) {
  return quick.rate && (int32_t)((uint32_t)(ticks >> GPUTIME_LEASE_SHIFT) - quick.until) < 0;
}

#endif
