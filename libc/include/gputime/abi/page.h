/* The page: the struct in which the host gives a device all that it needs to tell the time. Each
 * clock in it is a line, which turns the ticks of the device's steady counter into nanoseconds. The
 * host works the numbers out in a sync, which compares that counter with its own clock. It has done
 * every division, so a device only multiplies and adds. */
#ifndef GPUTIME_PAGE_H
#define GPUTIME_PAGE_H

#include <gputime/detail/line.h>

#define GPUTIME_PAGE_SYMBOL "gputime_device_page" /* Each module's own page. */
#define GPUTIME_PAGE_MAGIC 0x454d495455504701ULL  /* "\1GPUTIME" */
#define GPUTIME_PAGE_VERSION 3

/* The host cannot check the version of a kernel that takes a page by value. So no version may
 * change the size of this struct, or move `monotonic` or any field from `reported_hz` on. */
typedef struct gputime_page {
  uint64_t magic;         /* GPUTIME_PAGE_MAGIC */
  uint32_t version, size; /* GPUTIME_PAGE_VERSION, and the size of this struct in bytes. */

  /* Until the first sync, each of these gives GPUTIME_UNKNOWN for any tick. */
  gputime_line monotonic; /* The host's CLOCK_MONOTONIC. */
  gputime_line realtime;  /* The host's CLOCK_REALTIME. */
  gputime_line raw;       /* The counter at `frequency_hz`, with no drift correction. */

  /* The page's lease: the host will not move its lines while ticks - sync_ticks < lease_ticks.
   * After that, readers must use the page in `live`; if there is none, the time is unknown. */
  uint64_t lease_ticks;
  /* Device addresses: see <gputime/abi/live.h> and <gputime/abi/wait.h>. If the host keeps no such
   * block, the pointer is null or points to a block of zeros. */
  struct gputime_live *live;
  struct gputime_waits *waits;

  uint64_t reported_hz;       /* The counter's rate according to the driver, or 0. */
  uint64_t frequency_hz;      /* The same, or else the measured rate; 0 if it is unknown. */
  uint64_t step_ticks;        /* The smallest advance of the counter that has been seen. */
  gputime_scale ns_per_tick;  /* For durations: the best estimate. */
  gputime_scale ticks_per_ns; /* For deadlines: the fastest that the counter may run. */

  /* The counter at the last sync, and the error bound. `monotonic` and `realtime` are within
   * error_ns + |ticks - sync_ticks| * error_ns_per_tick of the host's clocks. Before the first
   * sync, `error_ns` is GPUTIME_UNKNOWN. */
  uint64_t sync_ticks, error_ns;
  gputime_scale error_ns_per_tick;

  /* The cycle counter's rate during the last sync; zeros if it could not be measured. */
  gputime_scale ns_per_cycle, cycles_per_ns;
  uint32_t tick_read_cycles, cycle_read_cycles; /* The cycles that a read of each counter takes. */
} gputime_page;

GPUTIME_STATIC_ASSERT(sizeof(gputime_page) == 312, "a new layout needs a new GPUTIME_PAGE_VERSION");

/* The `lease_ticks` of a page that never expires. */
#define GPUTIME_FOR_GOOD (1ULL << 63)

/* Initializers for a page that has had no sync. `nanoseconds` is 1 if the counter is known to count
 * nanoseconds, and otherwise 0. With 1, durations and deadlines work from the start, and deadlines
 * allow for a counter that runs fast by 2^-11, or 488 ppm. */
// clang-format off
#define GPUTIME_UNSYNCED_LINE {{0, 0}, GPUTIME_UNKNOWN, 0, 0, 0, 0, 0}
#define GPUTIME_UNSYNCED_PAGE(nanoseconds, step_ticks) GPUTIME_BLANK_PAGE(nanoseconds, step_ticks, 0, 0)
#define GPUTIME_BLANK_PAGE(nanoseconds, step_ticks, live, waits)                        \
  {GPUTIME_PAGE_MAGIC, GPUTIME_PAGE_VERSION, sizeof(gputime_page),                      \
   GPUTIME_UNSYNCED_LINE, GPUTIME_UNSYNCED_LINE, GPUTIME_UNSYNCED_LINE, 0, live, waits, \
   (nanoseconds) * 1000000000ULL, (nanoseconds) * 1000000000ULL, step_ticks,            \
   {nanoseconds, 0}, {nanoseconds, (nanoseconds) * (1ULL << 53)},                       \
   0, GPUTIME_UNKNOWN, {0, 0}, {0, 0}, {0, 0}, 0, 0}
// clang-format on

/* Whether the page "follows": that is, the host keeps it in step through its live block. */
GPUTIME_PORTABLE int gputime_page_follows(const gputime_page *page) {
  return page->live && page->lease_ticks != GPUTIME_FOR_GOOD && page->error_ns != GPUTIME_UNKNOWN;
}

/* The functions below use only the numbers in the page that they are given, so the host may call
 * them too. Those of <gputime/clock.h> also look for a newer page in the live block. */

/* The length of `ticks` in nanoseconds, at most 2^63 - 1; or GPUTIME_UNKNOWN if the rate is. */
GPUTIME_PORTABLE uint64_t gputime_page_duration_ns(const gputime_page *page, uint64_t ticks) {
  return page->frequency_hz ? gputime_scale_saturate(&page->ns_per_tick, ticks) : GPUTIME_UNKNOWN;
}

/* The counter's step in nanoseconds, rounded up, or GPUTIME_UNKNOWN. */
GPUTIME_PORTABLE uint64_t gputime_page_step_ns(const gputime_page *page) {
  if (!page->frequency_hz) return GPUTIME_UNKNOWN;
  /* Rounds up only from 1/16 ns, so that a step of 32 ns with a few ppm of drift is still 32. */
  uint64_t step_ns = (gputime_scale_apply(&page->ns_per_tick, page->step_ticks << 8) + 240) >> 8;
  return step_ns ? step_ns : 1;
}

/* How far `ticks` is from the sync, on either side. */
GPUTIME_PORTABLE uint64_t gputime_page_age_ticks(const gputime_page *page, uint64_t ticks) {
  uint64_t age_ticks = ticks - page->sync_ticks;
  return (int64_t)age_ticks < 0 ? 0 - age_ticks : age_ticks;
}

/* How far the time read at `ticks` can be from the host's, or GPUTIME_UNKNOWN. */
GPUTIME_PORTABLE uint64_t gputime_page_error_ns(const gputime_page *page, uint64_t ticks) {
  return page->error_ns +
         gputime_scale_apply(&page->error_ns_per_tick, gputime_page_age_ticks(page, ticks));
}

#endif
