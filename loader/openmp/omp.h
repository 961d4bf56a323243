/* Stands in front of the runtime's <omp.h>, and replaces its two timing functions. */
#ifndef GPUTIME_OMP_H
#define GPUTIME_OMP_H
#pragma GCC system_header

#include_next <omp.h>

/* The program may have a `bool` of its own. So <stdbool.h> is held off by its guards, GCC's and
 * clang's, until another of our headers includes <gputime/detail/base.h> again. */
#pragma push_macro("_STDBOOL_H")
#pragma push_macro("__STDBOOL_H")
#pragma push_macro("GPUTIME_BASE_H")
#define _STDBOOL_H
#define __STDBOOL_H
#include <gputime/detail/follow.h>
#pragma pop_macro("GPUTIME_BASE_H")
#pragma pop_macro("__STDBOOL_H")
#pragma pop_macro("_STDBOOL_H")

/* Defined in wtime.c. Under `requires unified_shared_memory`, clang would reach a `declare target`
 * variable through a pointer that nothing sets. */
extern GPUTIME_ARCH_CONSTANT gputime_page gputime_omp_page;
#ifdef GPUTIME_GCC_OPENMP
#pragma omp declare target(gputime_omp_page)
#endif

#pragma omp declare target
GPUTIME_INLINE double gputime_omp_seconds(uint64_t ns) {
  return (int64_t)ns < 0 ? __builtin_nan("") : (double)(int64_t)ns * 1e-9;
}

/* This is set before the first region. GCC moves a load out of a loop only if it is told so. */
#ifdef GPUTIME_GCC_OPENMP
static __attribute__((__const__, __noipa__, __unused__))
#else
GPUTIME_INLINE
#endif
gputime_live *gputime_omp_live(void) {
  return gputime_omp_page.live;
}

/* The page always follows, so nothing else of it need be loaded. */
GPUTIME_INLINE double gputime_omp_read(void) {
  gputime_page page = GPUTIME_UNSYNCED_PAGE(0, 1);
  page.live = gputime_omp_live();
  return gputime_omp_seconds(gputime_page_now_ns(&page));
}

#ifdef GPUTIME_GCC_OPENMP
static __attribute__((__noinline__, __unused__)) double gputime_omp_read_apart(void) {
  return gputime_omp_read();
}

/* GCC's NVIDIA back end does not move rare branches aside, so only the glance is inline. */
GPUTIME_INLINE double gputime_omp_get_wtime(void) {
  if (GPUTIME_ARCH_ON_HOST) return gputime_omp_read();
  gputime_live *live = gputime_omp_live();
  if (!live) return __builtin_nan("");
  gputime_quick quick = gputime_arch_load_quick(live, GPUTIME_QUICK_MONOTONIC);
  uint64_t ticks = gputime_fixed_frequency_clock();
  double now_s = (double)(int64_t)gputime_narrow_product(ticks, quick.rate, quick.base) * 1e-9;
  if (!gputime_quick_holds(quick, ticks)) now_s = gputime_omp_read_apart();
  return now_s;
}
#else
GPUTIME_INLINE double gputime_omp_get_wtime(void) { return gputime_omp_read(); }
#endif

GPUTIME_INLINE double gputime_omp_get_wtick(void) {
  if (GPUTIME_ARCH_ON_HOST) return 1e-9;
  return gputime_omp_seconds(gputime_page_step_ns((const gputime_page *)&gputime_omp_page));
}
#pragma omp end declare target

#define omp_get_wtime gputime_omp_get_wtime
#define omp_get_wtick gputime_omp_get_wtick

#endif
