/* Which line of the page each standard clock is, for clock_gettime() and the sleeps. */
#ifndef GPUTIME_CLOCKS_H
#define GPUTIME_CLOCKS_H

#include <errno.h>
#include <time.h>

#include <gputime.h>

GPUTIME_INLINE bool is_realtime(clockid_t id) {
  return id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
}

GPUTIME_INLINE bool is_clock(clockid_t id) {
  return is_realtime(id) || id == CLOCK_MONOTONIC || id == CLOCK_MONOTONIC_COARSE ||
         id == CLOCK_MONOTONIC_RAW;
}

/* Returns 0, or the errno value that says why the clock can measure no length of time. */
GPUTIME_INLINE int check_clock(clockid_t id) {
  if (!is_clock(id)) return EINVAL;
  return gputime_page_has_rate(GPUTIME_PAGE) ? 0 : ENOTSUP;
}

/* CLOCK_MONOTONIC_RAW. Its line changes only if the counter restarts, which no kernel on an NVIDIA
 * GPU survives; so there the module's own page will always do. */
GPUTIME_INLINE uint64_t read_raw_ns(void) {
  if (GPUTIME_ARCH_NANOSECONDS)
    return gputime_narrow_ns(&GPUTIME_PAGE->raw, gputime_fixed_frequency_clock());
  gputime_view view;
  gputime_view_page(&view, GPUTIME_PAGE);
  return gputime_view_restarted(&view) ? GPUTIME_UNKNOWN
                                       : gputime_line_ns(&view.page.raw, view.ticks);
}

/* The time on a clock for which is_clock() is true, even after the lease of the module's page; or
 * GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t read_clock_ns(clockid_t id) {
  if (id == CLOCK_MONOTONIC_RAW) return read_raw_ns();
  int kind = is_realtime(id) ? GPUTIME_QUICK_REALTIME : GPUTIME_QUICK_MONOTONIC;
  return gputime_page_moment(GPUTIME_PAGE, kind).ns;
}

/* Returns 0 for 0. For any other value, it sets errno to that and returns -1. */
GPUTIME_INLINE int posix_result(int error) {
  if (error) errno = error;
  return error ? -1 : 0;
}

#endif
