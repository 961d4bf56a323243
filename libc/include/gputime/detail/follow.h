/* Finding the clock's numbers that are in force just now, as the host may replace them under a
 * running kernel (see <gputime/abi/live.h>). A read does this in one of two ways:
 *
 *   - A glance is one cached load of 16 bytes. It needs a counter of nanoseconds, as NVIDIA's is,
 *     and there it nearly always succeeds.
 *   - A view is a consistent copy of the whole page in force. It always succeeds.
 *
 * Our <omp.h> includes this, and must not define `bool`. So truth values are ints here. */
#ifndef GPUTIME_FOLLOW_H
#define GPUTIME_FOLLOW_H

#include <gputime/detail/arch.h>
#include <gputime/detail/narrow.h>

#include GPUTIME_ARCH_LIVE

/* On NVIDIA, a module's page points to these blocks of zeros until the host supplies real ones.
 * Null pointers would not do: a kernel that runs during an attach may see old and new values in any
 * order, so a test for null would not protect it. Without the test, a read is also a fifth
 * quicker. */
#if defined(__NVPTX__) && !defined(_OPENMP) || defined(__CUDACC__)
#define GPUTIME_NEVER_NULL 1
GPUTIME_GLOBAL __attribute__((__aligned__(16))) gputime_live gputime_no_live;
GPUTIME_GLOBAL gputime_waits gputime_no_waits;
GPUTIME_CONSTANT gputime_page gputime_device_page =
    GPUTIME_BLANK_PAGE(1, GPUTIME_ARCH_STEP_TICKS, &gputime_no_live, &gputime_no_waits);
#endif

/* Whether the page points to a live block, even one of zeros. Host code cannot read device memory,
 * so there it never does. */
GPUTIME_INLINE int gputime_has_live(const gputime_page *page) {
#ifdef GPUTIME_NEVER_NULL
  if (page == (const gputime_page *)&gputime_device_page) return 1;
#endif
  return !GPUTIME_ARCH_ON_HOST && page->live;
}

/* Whether `ticks` is within the page's own lease, so that its numbers may be used. */
GPUTIME_INLINE int gputime_page_holds(const gputime_page *page, uint64_t ticks) {
  return ticks - page->sync_ticks < page->lease_ticks;
}

typedef struct gputime_glance {
  gputime_quick quick;
  uint64_t ticks; /* The counter, read after `quick` was. */
  int holds;      /* Whether `quick` was in force then. If not, take a view. */
} gputime_glance;

/* `kind` is a gputime_quick_kind. */
GPUTIME_INLINE gputime_glance gputime_glance_at(const gputime_page *page, int kind) {
  gputime_glance glance = {gputime_quick_of(page, kind), 0, 0};
  if (!GPUTIME_ARCH_NANOSECONDS) return glance;
  if (gputime_has_live(page))
    glance.quick = gputime_arch_load_quick(gputime_arch_keep(page->live), kind);
  glance.ticks = gputime_fixed_frequency_clock();
  glance.holds = !gputime_has_live(page) || gputime_quick_holds(glance.quick, glance.ticks);
  return glance;
}

/* Copying the page is cheap, as the compiler loads only those parts that are used. */
typedef struct gputime_view {
  gputime_page page;  /* The page that was in force... */
  uint64_t ticks;     /* ...when the counter read this. */
  uint64_t *floor_ns; /* The floor to keep to if the lease had run out, or else null. */
} gputime_view;

/* Views the page in force in a live block, and tries again if the host switches pages meanwhile.
 * Returns 0, and fills in nothing, if the block is all zeros. */
GPUTIME_INLINE int gputime_view_live(gputime_view *view, gputime_live *live) {
  uint64_t version = gputime_arch_load_fresh(&live->lease.version);
  uint32_t number;
  int leased;
  if (!(uint32_t)version) return 0;
  do {
    number = (uint32_t)version;
    gputime_arch_refresh();
    view->ticks = gputime_fixed_frequency_clock();
    leased = (int64_t)(view->ticks - gputime_arch_load_fresh(&live->lease.until_ticks)) < 0;
    view->page = live->pages[number & 1];
    gputime_arch_refresh();
    version = gputime_arch_load_fresh(&live->lease.version);
  } while ((uint32_t)version != number);
  view->floor_ns = leased ? NULL : &live->floor_ns[version >> 32 & 1];
  return 1;
}

/* Views `page` itself. */
GPUTIME_INLINE void gputime_view_own(gputime_view *view, const gputime_page *page) {
  view->ticks = gputime_fixed_frequency_clock();
  view->page = *page;
  view->floor_ns = NULL;
}

/* Views `page` during its lease, and the page in its live block after that. */
GPUTIME_INLINE void gputime_view_page(gputime_view *view, const gputime_page *page) {
  gputime_view_own(view, page);
  if (gputime_has_live(page) && !gputime_page_holds(page, view->ticks))
    gputime_view_live(view, page->live);
}

/* Takes a view after a glance that failed. A rate of 0 means that the live block is all zeros. */
GPUTIME_INLINE void gputime_view_after(gputime_view *view, const gputime_page *page,
                                       gputime_glance glance) {
  if (!GPUTIME_ARCH_NANOSECONDS)
    gputime_view_page(view, page);
  else if (!glance.quick.rate || !gputime_view_live(view, gputime_arch_keep(page->live)))
    gputime_view_own(view, page);
}

/* gputime_line_ns(), by the quickest arithmetic that this target allows. */
GPUTIME_INLINE uint64_t gputime_read_ns(const gputime_line *line, uint64_t ticks) {
  return GPUTIME_ARCH_NANOSECONDS ? gputime_narrow_ns(line, ticks) : gputime_line_ns(line, ticks);
}

/* A counter that reads less than it did at the sync has restarted, so the page no longer fits
 * it. */
GPUTIME_INLINE int gputime_view_restarted(const gputime_view *view) {
  return (int64_t)(view->ticks - view->page.sync_ticks) < 0;
}

/* The host's CLOCK_MONOTONIC, or GPUTIME_UNKNOWN. Once a lease is over the host may move the line
 * back, so each reader raises the shared floor to its own time, and returns the floor. */
GPUTIME_INLINE uint64_t gputime_view_ns(const gputime_view *view) {
  if (gputime_view_restarted(view)) return GPUTIME_UNKNOWN;
  uint64_t ns = gputime_read_ns(&view->page.monotonic, view->ticks);
  return view->floor_ns ? gputime_arch_raise(view->floor_ns, ns) : ns;
}

/* One moment, on the counter and on a clock. */
typedef struct gputime_moment {
  uint64_t ticks, ns;
} gputime_moment;

/* Reads GPUTIME_QUICK_MONOTONIC or GPUTIME_QUICK_REALTIME. The time may be GPUTIME_UNKNOWN. */
GPUTIME_INLINE gputime_moment gputime_page_moment(const gputime_page *page, int kind) {
  gputime_glance glance = gputime_glance_at(page, kind);
  gputime_moment now = {glance.ticks,
                        gputime_narrow_product(glance.ticks, glance.quick.rate, glance.quick.base)};
  if (GPUTIME_LIKELY(glance.holds)) return now;

  gputime_view view;
  gputime_view_after(&view, page, glance);
  now.ticks = view.ticks;
  now.ns = gputime_view_ns(&view);
  if (kind == GPUTIME_QUICK_REALTIME && now.ns != GPUTIME_UNKNOWN)
    now.ns += view.page.realtime.origin_ns - view.page.monotonic.origin_ns;
  return now;
}

/* The host's CLOCK_MONOTONIC in nanoseconds according to `page`, or GPUTIME_UNKNOWN if it has had
 * no sync. */
GPUTIME_INLINE uint64_t gputime_page_now_ns(const gputime_page *page) {
  return GPUTIME_ARCH_ON_HOST ? gputime_fixed_frequency_clock()
                              : gputime_page_moment(page, GPUTIME_QUICK_MONOTONIC).ns;
}

#endif
