/* Reading the time on a device. Each gputime_page_*() function takes a page (see
 * <gputime/abi/page.h>), and the rest use the module's own. None locks, allocates or calls the
 * host. */
#ifndef GPUTIME_CLOCK_H
#define GPUTIME_CLOCK_H

#include <gputime/detail/base.h>
#include <gputime/detail/follow.h>

/* The module's own page, which the host fills in. It is not const, or the compiler would replace
 * each read with the initial value. */
#ifndef GPUTIME_NEVER_NULL
GPUTIME_CONSTANT gputime_page gputime_device_page =
    GPUTIME_UNSYNCED_PAGE(GPUTIME_ARCH_NANOSECONDS, GPUTIME_ARCH_STEP_TICKS);
#endif
#if defined(_OPENMP) && !defined(GPUTIME_CUDA_DIALECT)
#pragma omp declare target(gputime_device_page)
#endif

/* The same, as the argument of a gputime_page_*() function. */
#define GPUTIME_PAGE ((const gputime_page *)&gputime_device_page)

/* The most ticks that a duration or a deadline can span: 14 years at 10 GHz. */
#define GPUTIME_LONGEST_TICKS (1ULL << 62)

/* Whether the counter's rate is known, so that durations, deadlines and sleeps work. */
GPUTIME_INLINE bool gputime_page_has_rate(const gputime_page *page) {
  return GPUTIME_ARCH_NANOSECONDS || page->frequency_hz;
}

/* How far gputime_page_now_ns() can be from the host's clock just now, or GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t gputime_page_now_error_ns(const gputime_page *page) {
  if (GPUTIME_ARCH_ON_HOST) return 0;
  gputime_glance glance = gputime_glance_at(page, GPUTIME_QUICK_ERROR);
  if (GPUTIME_LIKELY(glance.holds && gputime_has_live(page))) return glance.quick.rate;

  gputime_view view;
  gputime_view_after(&view, page, glance);
  if (gputime_view_restarted(&view)) return GPUTIME_UNKNOWN;
  uint64_t error_ns =
      GPUTIME_ARCH_NANOSECONDS
          ? gputime_narrow_product(view.ticks - view.page.sync_ticks,
                                   gputime_narrow_rate(&view.page.error_ns_per_tick),
                                   view.page.error_ns)
          : gputime_page_error_ns(&view.page, view.ticks);
  if (!view.floor_ns) return error_ns;
  /* The floor may be holding the clock ahead of this line, which adds to the error. */
  return error_ns + (gputime_view_ns(&view) - gputime_read_ns(&view.page.monotonic, view.ticks));
}

/* A copy of the page now in force, which the host will not correct, so that it can stay in
 * registers. It is the cheapest to read. But its error bound grows with time, and its reads may be
 * out of order with those of `page` by as much. */
GPUTIME_INLINE gputime_page gputime_page_held(const gputime_page *page) {
  gputime_view view;
  gputime_view_page(&view, page);
  view.page.live = NULL;
  view.page.waits = page->waits;
  view.page.lease_ticks = GPUTIME_FOR_GOOD;
  return view.page;
}

/* The length of some ticks, and that of the counter's step. Both are GPUTIME_UNKNOWN if the rate
 * is. */
typedef struct gputime_length {
  uint64_t ns, step_ns;
} gputime_length;

/* For gputime_page_length(). `quick` is of the kind GPUTIME_QUICK_DURATION. */
GPUTIME_INLINE gputime_length gputime_quick_length(gputime_quick quick, uint64_t ticks) {
  uint64_t ns = gputime_narrow_product(ticks, quick.rate, 0);
  gputime_length length = {ticks < GPUTIME_LONGEST_TICKS ? ns : GPUTIME_UNKNOWN >> 1, quick.base};
  return length;
}

/* The length of `ticks` at the rate now in force, at most 2^63 - 1 ns. */
GPUTIME_INLINE gputime_length gputime_page_length(const gputime_page *page, uint64_t ticks) {
  gputime_glance glance = gputime_glance_at(page, GPUTIME_QUICK_DURATION);
  gputime_length length = gputime_quick_length(glance.quick, ticks);
  if (GPUTIME_LIKELY(glance.holds)) return length;

  gputime_view view;
  gputime_view_after(&view, page, glance);
  if (GPUTIME_ARCH_NANOSECONDS)
    return gputime_quick_length(gputime_quick_of(&view.page, GPUTIME_QUICK_DURATION), ticks);
  length.ns = gputime_page_duration_ns(&view.page, ticks);
  length.step_ns = gputime_page_step_ns(&view.page);
  return length;
}

/* The rate of gputime_fixed_frequency_clock() that the driver gave, or 0. */
GPUTIME_INLINE uint64_t gputime_reported_hz(void) { return GPUTIME_PAGE->reported_hz; }

/* The counter's rate: the driver's, unless that was missing or wrong. It is 0 if it is unknown. */
GPUTIME_INLINE uint64_t gputime_frequency_hz(void) { return GPUTIME_PAGE->frequency_hz; }

/* The host's CLOCK_MONOTONIC in nanoseconds, or GPUTIME_UNKNOWN until the host has attached a
 * clock. */
GPUTIME_INLINE uint64_t gputime_now_ns(void) { return gputime_page_now_ns(GPUTIME_PAGE); }

/* How far gputime_now_ns() can be from the host's clock just now, or GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t gputime_error_ns(void) { return gputime_page_now_error_ns(GPUTIME_PAGE); }

/* gputime_page_held() of the module's page, for gputime_page_now_ns() in a hot loop. */
GPUTIME_INLINE gputime_page gputime_held_page(void) { return gputime_page_held(GPUTIME_PAGE); }

/* A difference of two gputime_fixed_frequency_clock() reads in nanoseconds, at most 2^63 - 1; or
 * GPUTIME_UNKNOWN if the rate is. */
GPUTIME_INLINE uint64_t gputime_duration_ns(uint64_t ticks) {
  return gputime_page_length(GPUTIME_PAGE, ticks).ns;
}

#endif
