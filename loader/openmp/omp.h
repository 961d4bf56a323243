/* Wraps the OpenMP runtime's <omp.h>, and replaces omp_get_wtime() and omp_get_wtick(). On any
 * device, the first then gives the host's CLOCK_MONOTONIC and the second that clock's step, both in
 * seconds. They give NaN on a device whose clock could not be opened. */
#ifndef GPUTIME_OMP_H
#define GPUTIME_OMP_H
#pragma GCC system_header

#include_next <omp.h>

/* The program may define a `bool` of its own, so <omp.h> must not. Defining the include guards of
 * GCC's and clang's <stdbool.h> skips that header here. Restoring our own guard lets a later
 * <gputime.h> include it after all. */
#pragma push_macro("_STDBOOL_H")
#pragma push_macro("__STDBOOL_H")
#pragma push_macro("GPUTIME_BASE_H")
#define _STDBOOL_H
#define __STDBOOL_H
#include <gputime/detail/follow.h>
#pragma pop_macro("GPUTIME_BASE_H")
#pragma pop_macro("__STDBOOL_H")
#pragma pop_macro("_STDBOOL_H")

/* Defined in wtime.c. For clang it is not `declare target` here: under `requires
 * unified_shared_memory`, clang would then reach it through a pointer that nothing sets. */
extern GPUTIME_ARCH_CONSTANT gputime_page gputime_omp_page;
#ifdef GPUTIME_GCC_OPENMP
#pragma omp declare target(gputime_omp_page)
#endif

#pragma omp declare target
GPUTIME_INLINE double gputime_omp_seconds(uint64_t ns) {
  return (int64_t)ns < 0 ? __builtin_nan("") : (double)(int64_t)ns * 1e-9;
}

/* The live block's address, which is set before the first target region. GCC moves its load out of
 * a loop only if the function is marked const. */
#ifdef GPUTIME_GCC_OPENMP
static __attribute__((__const__, __noipa__, __unused__))
#else
GPUTIME_INLINE
#endif
gputime_live *gputime_omp_live(void) {
  return gputime_omp_page.live;
}

/* The host always keeps the live block in step, so a read needs nothing else from the page. */
GPUTIME_INLINE double gputime_omp_read(void) {
  gputime_page page = GPUTIME_UNSYNCED_PAGE(0, 1);
  page.live = gputime_omp_live();
  return gputime_omp_seconds(gputime_page_now_ns(&page));
}

#ifdef GPUTIME_GCC_OPENMP
static __attribute__((__noinline__, __unused__)) double gputime_omp_read_apart(void) {
  return gputime_omp_read();
}

/* GCC's NVIDIA back end does not move rare branches out of the way, so only the quick path is
 * inline. */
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
