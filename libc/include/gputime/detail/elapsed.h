/* The arithmetic of the stopwatch: two pairs of counter values in, a duration out. */
#ifndef GPUTIME_ELAPSED_H
#define GPUTIME_ELAPSED_H

#include <gputime/abi/page.h>

typedef struct gputime_stamp {
  uint64_t ticks, cycles;
} gputime_stamp;

/* Either may be GPUTIME_UNKNOWN. */
typedef struct gputime_elapsed {
  uint64_t ns, cycles;
} gputime_elapsed;

GPUTIME_PORTABLE uint64_t gputime_saturating_sub(uint64_t a, uint64_t b) {
  return a > b ? a - b : 0;
}

/* The cycles in `ns` of the steady clock, over which a counter of `bits` bits gained `cycles` and
 * may have wrapped any number of times; or GPUTIME_UNKNOWN if that clock cannot tell how many.
 * The caller has `step_ns` at hand, and it is costly to work out. */
GPUTIME_PORTABLE uint64_t gputime_page_unwrap(const gputime_page *page, uint64_t cycles,
                                              uint32_t bits, uint64_t ns, uint64_t step_ns) {
  uint64_t mask = GPUTIME_UNKNOWN >> (64 - bits);
  bool wide = bits >= 60;
  cycles &= mask;
  if (!page->frequency_hz) return wide && cycles <= mask / 2 ? cycles : GPUTIME_UNKNOWN;

  /* No clock gains 4 GHz on its last known speed. One that seems to is another SM's. */
  uint64_t most_per_ns = page->cycles_per_ns.whole + 4;
  if (wide ||
      (ns + step_ns <= mask && (ns + step_ns) * most_per_ns <= mask)) /* It has not wrapped. */
    return cycles <= (ns + 2 * step_ns) * most_per_ns ? cycles : GPUTIME_UNKNOWN;

  /* Add the wraps that the last known speed implies, and believe them only if the count then agrees
   * with that speed: to a step at each end, and to the 0.1% within which it was measured. */
  uint64_t expected = gputime_scale_saturate(&page->cycles_per_ns, ns);
  uint64_t slack = gputime_scale_apply(&page->cycles_per_ns, 2 * step_ns) + expected / 1024 +
                   2ULL * page->tick_read_cycles;
  uint64_t least = gputime_saturating_sub(expected, slack), above_least = (cycles - least) & mask;
  bool agrees = expected && slack < mask / 8 && above_least <= 2 * slack;
  return agrees ? least + above_least : GPUTIME_UNKNOWN;
}

/* Sharpens `ns` of the steady clock, which steps by `step_ns`, with the cycles that passed. */
GPUTIME_PORTABLE gputime_elapsed gputime_page_sharpen(const gputime_page *page, uint64_t ns,
                                                      uint64_t step_ns, uint64_t cycles,
                                                      uint32_t bits) {
  gputime_elapsed elapsed = {ns, gputime_page_unwrap(page, cycles, bits, ns, step_ns)};
  if (elapsed.cycles == GPUTIME_UNKNOWN) return elapsed;
  elapsed.cycles = gputime_saturating_sub(elapsed.cycles, page->cycle_read_cycles);
  if (ns == GPUTIME_UNKNOWN || !(page->ns_per_cycle.whole | page->ns_per_cycle.fraction))
    return elapsed;

  /* The steady reads are the outer pair: between them lie one of their own and both cycle reads. */
  uint64_t own_cycles = page->tick_read_cycles + 2ULL * page->cycle_read_cycles;
  uint64_t own_ns = gputime_scale_apply(&page->ns_per_cycle, own_cycles);
  uint64_t least_ns = gputime_saturating_sub(ns, own_ns + step_ns), most_ns = ns + step_ns;
  uint64_t fine_ns = (gputime_scale_apply(&page->ns_per_cycle, 2 * elapsed.cycles) + 1) / 2;
  elapsed.ns = fine_ns < least_ns ? least_ns : fine_ns > most_ns ? most_ns : fine_ns;
  return elapsed;
}

/* The time between two stamps by the page's own numbers, for a cycle counter of `bits` bits. */
GPUTIME_PORTABLE gputime_elapsed gputime_page_elapsed(const gputime_page *page, gputime_stamp start,
                                                      gputime_stamp stop, uint32_t bits) {
  return gputime_page_sharpen(page, gputime_page_duration_ns(page, stop.ticks - start.ticks),
                              gputime_page_step_ns(page), stop.cycles - start.cycles, bits);
}

#endif
