/* Reading the time. Each gputime_page_*() function takes any page; the rest use the module's own.
 */
#ifndef GPUTIME_CLOCK_H
#define GPUTIME_CLOCK_H

#include <gputime/abi/page.h>
#include <gputime/detail/arch.h>
#include <gputime/detail/narrow.h>

/* Not const, or the compiler would fold the values below into its readers. */
GPUTIME_CONSTANT gputime_page gputime_device_page =
    GPUTIME_UNSYNCED_PAGE(GPUTIME_ARCH_NANOSECONDS, GPUTIME_ARCH_STEP_TICKS);
#if defined(_OPENMP) && !defined(GPUTIME_CUDA_DIALECT)
#pragma omp declare target(gputime_device_page)
#endif

#define GPUTIME_PAGE ((const gputime_page *)&gputime_device_page)

GPUTIME_INLINE uint64_t gputime_read_ns(const gputime_line *line, uint64_t ticks) {
  return GPUTIME_ARCH_NANOSECONDS ? gputime_narrow_ns(line, ticks) : gputime_line_ns(line, ticks);
}

GPUTIME_INLINE gputime_time gputime_read_time(const gputime_line *line, uint64_t ticks) {
  return GPUTIME_ARCH_NANOSECONDS ? gputime_narrow_time(line, ticks)
                                  : gputime_line_time(line, ticks);
}

GPUTIME_INLINE bool gputime_page_has_rate(const gputime_page *page) {
  return GPUTIME_ARCH_NANOSECONDS || page->frequency_hz;
}

GPUTIME_INLINE uint64_t gputime_page_now_ns(const gputime_page *page) {
  uint64_t ticks = gputime_fixed_frequency_clock();
  return GPUTIME_ARCH_ON_HOST ? ticks : gputime_read_ns(&page->monotonic, ticks);
}

/* The rate of gputime_fixed_frequency_clock() that the driver gave, or 0. */
GPUTIME_INLINE uint64_t gputime_reported_hz(void) { return GPUTIME_PAGE->reported_hz; }

/* The rate in effect, or 0 if there is none. */
GPUTIME_INLINE uint64_t gputime_frequency_hz(void) { return GPUTIME_PAGE->frequency_hz; }

/* The host's CLOCK_MONOTONIC, or GPUTIME_UNKNOWN before the first sync. */
GPUTIME_INLINE uint64_t gputime_now_ns(void) { return gputime_page_now_ns(GPUTIME_PAGE); }

/* How far gputime_now_ns() can be from the host's clock just now, or GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t gputime_error_ns(void) {
  if (GPUTIME_ARCH_ON_HOST) return 0;
  const gputime_page *page = GPUTIME_PAGE;
  uint64_t ticks = gputime_fixed_frequency_clock();
  if (!GPUTIME_ARCH_NANOSECONDS) return gputime_page_error_ns(page, ticks);
  uint32_t rate = (uint32_t)(page->error_ns_per_tick.fraction >> 33); /* It is far below 1. */
  return gputime_narrow_product(gputime_page_age_ticks(page, ticks), rate, page->error_ns);
}

/* The length of a difference of two gputime_fixed_frequency_clock() reads, or GPUTIME_UNKNOWN. */
GPUTIME_INLINE uint64_t gputime_duration_ns(uint64_t ticks) {
  return gputime_page_duration_ns(GPUTIME_PAGE, ticks);
}

#endif
