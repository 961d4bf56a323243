/* The page: all that the host tells a device about time. The host has done every division. */
#ifndef GPUTIME_PAGE_H
#define GPUTIME_PAGE_H

#include <gputime/detail/line.h>

#define GPUTIME_PAGE_SYMBOL "gputime_device_page"
#define GPUTIME_PAGE_MAGIC 0x454d495455504701ULL /* "\1GPUTIME" */
#define GPUTIME_PAGE_VERSION 3

/* A kernel that takes a page by value cannot be asked for its version. So the size stays as it is,
 * and so do the places of `monotonic` and of all from `reported_hz` on. */
typedef struct gputime_page {
  uint64_t magic;
  uint32_t version, size;

  /* Until the first sync, each of these is level at GPUTIME_UNKNOWN. */
  gputime_line monotonic; /* The host's CLOCK_MONOTONIC. */
  gputime_line realtime;  /* The host's CLOCK_REALTIME. */
  gputime_line raw;       /* The counter at `frequency_hz`, with no drift correction. */

  /* This page may be read while ticks - sync_ticks < lease_ticks. After that the one in `live` is
   * in force, and with no `live` the time is unknown. */
  uint64_t lease_ticks;
  /* Device addresses. Each is null, or that of a block of zeros, if the host has no such thing. */
  struct gputime_live *live;
  struct gputime_waits *waits;

  uint64_t reported_hz;       /* What the driver said, or 0. */
  uint64_t frequency_hz;      /* The rate in effect, or 0 if there is none. */
  uint64_t step_ticks;        /* The least that the counter was seen to advance by. */
  gputime_scale ns_per_tick;  /* For durations: the best estimate. */
  gputime_scale ticks_per_ns; /* For deadlines: the fastest that the counter may run. */

  /* The lines are within error_ns + |ticks - sync_ticks| * error_ns_per_tick of the host. */
  uint64_t sync_ticks, error_ns;
  gputime_scale error_ns_per_tick;

  /* The processor clock as it ran during the last sync; zero if it was not seen. */
  gputime_scale ns_per_cycle, cycles_per_ns;
  uint32_t tick_read_cycles, cycle_read_cycles; /* What one read of each counter costs. */
} gputime_page;

GPUTIME_STATIC_ASSERT(sizeof(gputime_page) == 312, "a new layout needs a new GPUTIME_PAGE_VERSION");

/* The lease of a page that no other will replace. */
#define GPUTIME_FOR_GOOD (1ULL << 63)

/* The page before any sync. `nanoseconds` is 1 if the counter is known to count them, else 0.
 * Deadlines then allow for a counter that is 2^-11, or 488 ppm, fast. */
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

/* Whether the host replaces this page through its live block. */
GPUTIME_PORTABLE int gputime_page_follows(const gputime_page *page) {
  return page->live && page->lease_ticks != GPUTIME_FOR_GOOD && page->error_ns != GPUTIME_UNKNOWN;
}

/* The functions below work on the numbers in the page that they are given, on the host too. Those
 * of <gputime/clock.h> use the page that is in force. */

/* The length of `ticks` in nanoseconds, or GPUTIME_UNKNOWN. */
GPUTIME_PORTABLE uint64_t gputime_page_duration_ns(const gputime_page *page, uint64_t ticks) {
  return page->frequency_hz ? gputime_scale_saturate(&page->ns_per_tick, ticks) : GPUTIME_UNKNOWN;
}

/* The counter's step in nanoseconds, rounded up, or GPUTIME_UNKNOWN. */
GPUTIME_PORTABLE uint64_t gputime_page_step_ns(const gputime_page *page) {
  if (!page->frequency_hz) return GPUTIME_UNKNOWN;
  /* In 1/256 ns, so that a step of 32 ns and a few ppm of drift is still 32. */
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
