/* The standard clocks, as lines of the page. */
#ifndef GPUTIME_CLOCKS_H
#define GPUTIME_CLOCKS_H

#include <errno.h>
#include <time.h>

#include <gputime.h>

/* Null if there is no such clock. */
GPUTIME_INLINE const gputime_line *line_of(const gputime_page *page, clockid_t id) {
  switch (id) {
  case CLOCK_REALTIME:
  case CLOCK_REALTIME_COARSE: return &page->realtime;
  case CLOCK_MONOTONIC:
  case CLOCK_MONOTONIC_COARSE: return &page->monotonic;
  case CLOCK_MONOTONIC_RAW: return &page->raw;
  default: return NULL;
  }
}

/* Returns 0, or the errno value that says why the clock can measure no length of time. */
GPUTIME_INLINE int check_clock(clockid_t id) {
  if (!line_of(GPUTIME_PAGE, id)) return EINVAL;
  return gputime_page_has_rate(GPUTIME_PAGE) ? 0 : ENOTSUP;
}

/* The raw line moves only if the counter restarts, which no kernel on an NVIDIA GPU outlives. */
GPUTIME_INLINE uint64_t read_raw_ns(void) {
  if (GPUTIME_ARCH_NANOSECONDS)
    return gputime_narrow_ns(&GPUTIME_PAGE->raw, gputime_fixed_frequency_clock());
  gputime_view view;
  gputime_view_page(&view, GPUTIME_PAGE);
  return gputime_view_restarted(&view) ? GPUTIME_UNKNOWN
                                       : gputime_line_ns(&view.page.raw, view.ticks);
}

/* The time on a clock that exists, at any age of the module's page; or GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t read_clock_ns(clockid_t id) {
  if (id == CLOCK_MONOTONIC_RAW) return read_raw_ns();
  bool real = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE;
  return gputime_page_moment(GPUTIME_PAGE, real ? GPUTIME_QUICK_REALTIME : GPUTIME_QUICK_MONOTONIC)
      .ns;
}

/* Turns 0 or an errno value into 0 or -1. */
GPUTIME_INLINE int posix_result(int error) {
  if (error) errno = error;
  return error ? -1 : 0;
}

#endif
