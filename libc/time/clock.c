#include "../internal.h"
#include "clocks.h"

/* With this narrow rate, 2^40 / 1,000, nanoseconds become microseconds times 2^9. */
#define US_RATE 1099511628
#define US_SHIFT 9

/* At the raw clock's rate, which no later sync changes. */
clock_t clock(void) {
  if (!gputime_page_has_rate(GPUTIME_PAGE)) return -1;
  uint64_t begin_ticks = gputime_arch_load_fixed(&__gputime_begin_ticks);
  uint64_t ticks = gputime_fixed_frequency_clock();
  if (GPUTIME_ARCH_NANOSECONDS) {
    uint64_t origin = -gputime_narrow_product(begin_ticks, US_RATE, 0);
    return (clock_t)(gputime_narrow_product(ticks, US_RATE, origin) >> US_SHIFT);
  }
  if ((int64_t)(ticks - begin_ticks) < 0) return -1; /* The counter has restarted. */
  return (clock_t)(gputime_scale_apply(&GPUTIME_PAGE->raw.ns_per_tick, ticks - begin_ticks) / 1000);
}
