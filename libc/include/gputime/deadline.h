/* Deadlines for spin-waits, and sleep. */
#ifndef GPUTIME_DEADLINE_H
#define GPUTIME_DEADLINE_H

#include <gputime/clock.h>
#include <gputime/detail/elapsed.h>

typedef struct gputime_deadline {
  uint64_t ticks;
} gputime_deadline;

/* Sleep polls for its last stretch, where a nap could overshoot. */
#define GPUTIME_SPIN_NS 512

/* A sleep watches the clock until this much is left, and counts ticks for the rest. */
#define GPUTIME_LAST_STRETCH_NS 4096

/* In a sleep longer than this the rate may have changed, so only the clock can tell its end. */
#define GPUTIME_LONG_SLEEP_NS 250000000

GPUTIME_INLINE uint64_t gputime_at_most(uint64_t x, uint64_t most) { return x < most ? x : most; }

/* The ticks in which at least `ns` pass on the host, by a GPUTIME_QUICK_DEADLINE... */
GPUTIME_INLINE uint64_t gputime_quick_span(gputime_quick quick, uint64_t ns) {
  /* Capping the high word alone is enough to keep the product in range. */
  uint32_t high = (uint32_t)(ns >> 32), most = (uint32_t)(GPUTIME_LONGEST_TICKS >> 32);
  uint64_t capped_ns = (uint64_t)(high < most ? high : most) << 32 | (uint32_t)ns;
  return gputime_narrow_product(capped_ns, quick.rate, ns ? quick.base : 0);
}

/* ...and by a view. They are 0 if the rate is unknown. */
GPUTIME_INLINE uint64_t gputime_view_span(const gputime_view *view, uint64_t ns) {
  const gputime_page *page = &view->page;
  if (GPUTIME_ARCH_NANOSECONDS)
    return gputime_quick_span(gputime_quick_of(page, GPUTIME_QUICK_DEADLINE), ns);
  if (!ns || !page->frequency_hz) return 0;
  /* Round up both ways, and add a step: the counter may have been just about to advance. */
  uint64_t ticks = gputime_scale_saturate(&page->ticks_per_ns, ns + (ns < GPUTIME_UNKNOWN));
  return gputime_at_most(ticks + page->step_ticks + 1, GPUTIME_LONGEST_TICKS);
}

/* The deadline at least `ns` after the counter read `*start_ticks`, or after now if that is null.
 */
GPUTIME_INLINE gputime_deadline gputime_page_deadline(const gputime_page *page,
                                                      const uint64_t *start_ticks, uint64_t ns) {
  gputime_glance glance = gputime_glance_at(page, GPUTIME_QUICK_DEADLINE);
  gputime_deadline deadline = {(start_ticks ? *start_ticks : glance.ticks) +
                               gputime_quick_span(glance.quick, ns)};
  if (GPUTIME_LIKELY(glance.holds)) return deadline;
  gputime_view view;
  gputime_view_after(&view, page, glance);
  deadline.ticks = (start_ticks ? *start_ticks : view.ticks) + gputime_view_span(&view, ns);
  return deadline;
}

GPUTIME_INLINE gputime_deadline gputime_page_deadline_from(const gputime_page *page,
                                                           uint64_t start_ticks, uint64_t ns) {
  return gputime_page_deadline(page, &start_ticks, ns);
}

GPUTIME_INLINE bool gputime_page_deadline_after(const gputime_page *page,
                                                gputime_deadline *deadline, uint64_t ns) {
  *deadline = gputime_page_deadline(page, NULL, ns);
  return gputime_page_has_rate(page);
}

GPUTIME_INLINE bool gputime_deadline_passed_at(gputime_deadline deadline, uint64_t ticks) {
  return GPUTIME_ARCH_NANOSECONDS ? ticks >= deadline.ticks
                                  : (int64_t)(ticks - deadline.ticks) >= 0;
}

/* Whether it has passed, for one counter read and a comparison. */
GPUTIME_INLINE bool gputime_deadline_passed(gputime_deadline deadline) {
  return gputime_deadline_passed_at(deadline, gputime_fixed_frequency_clock());
}

/* By the page's own rate, which is near enough for what is only a forecast. */
GPUTIME_INLINE uint64_t gputime_page_deadline_left_ns(const gputime_page *page,
                                                      gputime_deadline deadline) {
  uint64_t ticks = gputime_fixed_frequency_clock(), left_ticks = deadline.ticks - ticks;
  uint64_t ns = GPUTIME_ARCH_NANOSECONDS
                    ? gputime_narrow_product(left_ticks, gputime_narrow_rate(&page->ns_per_tick), 0)
                    : gputime_scale_saturate(&page->ns_per_tick, left_ticks);
  return gputime_deadline_passed_at(deadline, ticks) ? 0 : ns;
}

GPUTIME_INLINE void gputime_page_sleep_until(const gputime_page *page, gputime_deadline deadline) {
  /* A nap may last twice what was asked, and the counter may be a step behind. */
  gputime_deadline last_step = {deadline.ticks - page->step_ticks};
  uint64_t left_ns;
  while ((left_ns = gputime_page_deadline_left_ns(page, last_step)) > GPUTIME_SPIN_NS)
    gputime_arch_nap((left_ns - GPUTIME_SPIN_NS) / 2);
  while (!gputime_deadline_passed(deadline)) {
  }
}

/* Naps for most of a sleep on a clock that follows, and gives the deadline of the rest. By then
 * `ns` will have passed both on the host and on the clock, however that is bent meanwhile. */
GPUTIME_INLINE gputime_deadline gputime_page_doze(const gputime_page *page, uint64_t start_ticks,
                                                  uint64_t ns) {
  bool is_long = ns > GPUTIME_LONG_SLEEP_NS;
  uint64_t end_ns = 0, left_ns = ns, step_ns = gputime_page_length(page, 0).step_ns;
  gputime_moment now;
  for (;; gputime_arch_nap(gputime_at_most(left_ns, GPUTIME_LONG_SLEEP_NS) / 4)) {
    uint64_t error_ns = is_long ? gputime_page_now_error_ns(page) : 0;
    now = gputime_page_moment(page, GPUTIME_QUICK_MONOTONIC);
    if (now.ns == GPUTIME_UNKNOWN || error_ns == GPUTIME_UNKNOWN) {
      if ((int64_t)(now.ticks - start_ticks) < 0) continue; /* A sync will mend the restart. */
      break;
    }
    if (!end_ns) {
      uint64_t so_far_ns = gputime_scale_apply(&page->ns_per_tick, now.ticks - start_ticks);
      end_ns = now.ns + error_ns + gputime_at_most(ns, GPUTIME_LONGEST_TICKS) -
               (so_far_ns < GPUTIME_LAST_STRETCH_NS ? so_far_ns : 0);
    }
    left_ns = gputime_saturating_sub(end_ns + error_ns, now.ns);
    if (left_ns <= GPUTIME_LAST_STRETCH_NS + step_ns) break;
  }
  gputime_deadline by_clock = gputime_page_deadline_from(page, now.ticks, left_ns);
  if ((is_long && end_ns) || (int64_t)(now.ticks - start_ticks) < 0) return by_clock;
  gputime_deadline by_rate = gputime_page_deadline_from(page, start_ticks, ns);
  return gputime_deadline_passed_at(by_clock, by_rate.ticks) ? by_rate : by_clock;
}

/* Sleeps until at least `ns` after the counter read `start_ticks`. The page must have a rate. */
GPUTIME_INLINE void gputime_page_sleep_from(const gputime_page *page, uint64_t start_ticks,
                                            uint64_t ns) {
  gputime_page_sleep_until(page, ns > GPUTIME_LAST_STRETCH_NS && !GPUTIME_ARCH_ON_HOST &&
                                         gputime_page_follows(page)
                                     ? gputime_page_doze(page, start_ticks, ns)
                                     : gputime_page_deadline_from(page, start_ticks, ns));
}

GPUTIME_INLINE bool gputime_page_sleep_ns(const gputime_page *page, uint64_t ns) {
  if (!gputime_page_has_rate(page)) return false;
  gputime_page_sleep_from(page, gputime_fixed_frequency_clock(), ns);
  return true;
}

/* Sets a deadline at least `ns` from now. With an unknown rate it returns false, and the deadline
 * has already passed. */
GPUTIME_INLINE bool gputime_deadline_after(gputime_deadline *deadline, uint64_t ns) {
  return gputime_page_deadline_after(GPUTIME_PAGE, deadline, ns);
}

/* The time left, or 0. */
GPUTIME_INLINE uint64_t gputime_deadline_left_ns(gputime_deadline deadline) {
  return gputime_page_deadline_left_ns(GPUTIME_PAGE, deadline);
}

/* Sleeps for at least `ns`. With an unknown rate it returns false at once. */
GPUTIME_INLINE bool gputime_sleep_ns(uint64_t ns) {
  return gputime_page_sleep_ns(GPUTIME_PAGE, ns);
}

#endif
