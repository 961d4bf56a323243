/* The live block: device memory through which the host corrects the clocks of running kernels,
 * which cannot see changes to a page in constant memory.
 *
 * The host gives each line a lease: a counter value before which it will not move that line. While
 * the lease lasts, a reader just uses the line. Once it is over the line may move at any moment, so
 * readers share a floor: the latest time that any of them has read, below which none then goes.
 * docs/how-it-works.md explains why no reader sees time step back. */
#ifndef GPUTIME_ABI_LIVE_H
#define GPUTIME_ABI_LIVE_H

#include <gputime/abi/page.h>
#include <gputime/abi/wait.h>

/* The numbers for one kind of read, on a device whose counter counts nanoseconds. They share 16
 * bytes with the end of their lease. So one cached load fetches both, and a stale copy in the cache
 * shows itself by having expired. */
typedef struct gputime_quick {
  uint64_t base;  /* The kinds below say what `base` and `rate` mean. */
  uint32_t rate;  /* In units of 2^-31. It is 0 only in a block of zeros. */
  uint32_t until; /* They are good while ticks >> GPUTIME_LEASE_SHIFT is below this, modulo 2^32. */
} gputime_quick;

#define GPUTIME_LEASE_SHIFT 20 /* Units of about 1 ms, so the longest lease is 26 days. */

enum gputime_quick_kind {
  GPUTIME_QUICK_MONOTONIC, /* ns = base + ticks * rate */
  GPUTIME_QUICK_REALTIME,  /* The same. */
  GPUTIME_QUICK_DEADLINE,  /* A deadline `ns` away is base + ns * rate ticks away. */
  GPUTIME_QUICK_DURATION,  /* ns = ticks * rate, and `base` is the step. */
  GPUTIME_QUICK_ERROR,     /* `rate` is the error bound in whole nanoseconds. */
  GPUTIME_QUICK_KINDS
};

/* What is in force just now. The host writes it in one copy, of which only each aligned 8-byte word
 * need arrive whole. */
typedef struct gputime_lease {
  gputime_quick quick[GPUTIME_QUICK_KINDS]; /* Indexed by gputime_quick_kind. */
  uint64_t until_ticks; /* The host will not move the line before the counter reaches this. */
  /* The low half counts the pages that have been sent, and its lowest bit is the index of the one
   * in force. The high half counts the times that the clock had to be set back, after a suspend or
   * a reset, and its lowest bit is the index of the floor in force. It is 0 only in a block of
   * zeros. */
  uint64_t version;
} gputime_lease;

/* It must be aligned to 16 bytes. The padding keeps what the host writes and what the device writes
 * in different cache lines, of 128 bytes. */
typedef struct gputime_live {
  gputime_lease lease;
  gputime_waits *waits;     /* As in the page, for kernels that are given only this address. */
  uint64_t after_lease[3];  /* Padding. */
  uint64_t floor_ns[2];     /* The latest time that any thread has read after a lease was over. */
  uint64_t after_floor[14]; /* Padding. */
  gputime_page pages[2];    /* The host writes the one that is not in force, and then switches. */
} gputime_live;

GPUTIME_STATIC_ASSERT(sizeof(gputime_live) == 880, "a new layout needs a new GPUTIME_PAGE_VERSION");

/* A scale below 2 in units of 2^-31, rounded down. */
GPUTIME_PORTABLE uint32_t gputime_narrow_rate(const gputime_scale *scale) {
  return (uint32_t)(scale->whole << 31 | scale->fraction >> 33);
}

/* A page's numbers for one gputime_quick_kind, with `until` left 0. GPUTIME_QUICK_ERROR gives
 * zeros. */
GPUTIME_PORTABLE gputime_quick gputime_quick_of(const gputime_page *page, int kind) {
  gputime_quick quick = {0, 0, 0};
  if (kind == GPUTIME_QUICK_DEADLINE) {
    /* Add a step, as the counter may have been just about to advance, and 1 to round up. */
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

/* Whether the numbers may be used when the counter reads `ticks`. */
GPUTIME_PORTABLE int gputime_quick_holds(gputime_quick quick, uint64_t ticks) {
  return quick.rate && (int32_t)((uint32_t)(ticks >> GPUTIME_LEASE_SHIFT) - quick.until) < 0;
}

#endif
