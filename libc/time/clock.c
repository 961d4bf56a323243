/* clock(): the microseconds since the program began. */
#include "../internal.h"
#include "clocks.h"

/* `origin` plus `ns`, in units of 2^-9 microseconds. The constant is 2^41 / 1,000, rounded up, so
 * this divides by 1,000 with two 32-bit multiplications. */
GPUTIME_INLINE uint64_t fine_us(uint64_t ns, uint64_t origin) {
  const uint32_t rate = 2199023256;
  return gputime_mad_wide((uint32_t)(ns >> 32), rate, origin) + gputime_mulhi32((uint32_t)ns, rate);
}

/* It counts at the rate of CLOCK_MONOTONIC_RAW, which no later sync changes. */
clock_t clock(void) {
  if (!gputime_page_has_rate(GPUTIME_PAGE)) return -1;
  uint64_t begin_ticks = gputime_arch_load_fixed(&__gputime_begin_ticks);
  uint64_t ticks = gputime_fixed_frequency_clock();
  if (GPUTIME_ARCH_NANOSECONDS) return (clock_t)(fine_us(ticks, -fine_us(begin_ticks, 0)) >> 9);
  if ((int64_t)(ticks - begin_ticks) < 0) return -1; /* The counter has restarted. */
  return (clock_t)(gputime_scale_apply(&GPUTIME_PAGE->raw.ns_per_tick, ticks - begin_ticks) / 1000);
}
