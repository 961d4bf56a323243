/* What a counter read at earlier syncs, for converting ticks that were recorded long ago. The
 * present line will not do for those, as the rate wanders: 2 ppm over ten minutes is 1.2 ms. */
#ifndef GPUTIME_PAST_H
#define GPUTIME_PAST_H

#include <gputime/abi/page.h>

/* Once there are this many points, each new one displaces the one that says least. */
#define PAST_POINTS 512

/* All zeros is an empty one. */
struct past {
  int count;
  /* The best guess at CLOCK_MONOTONIC at a sync, as it was made then. Oldest first. */
  struct past_point {
    uint64_t ticks, ns;
  } points[PAST_POINTS];
};

/* In each of these, `best` is the clock's best page just now. */

/* Notes the last sync. If the counter has jumped since the one before, it forgets all others. */
void past_add(struct past *past, const gputime_page *best);

/* The present line is fitted to the syncs of the last few seconds, so from here on it is best. */
static inline uint64_t past_recent_ticks(const gputime_page *best) {
  return best->sync_ticks - 2 * best->frequency_hz;
}

/* past_ns() for ticks from before that. */
uint64_t past_old_ns(const struct past *past, const gputime_page *best, uint64_t ticks);

/* CLOCK_MONOTONIC when the counter read `ticks`, or GPUTIME_UNKNOWN if the rate is unknown. */
static inline uint64_t past_ns(const struct past *past, const gputime_page *best, uint64_t ticks) {
  return (int64_t)(ticks - past_recent_ticks(best)) < 0 ? past_old_ns(past, best, ticks)
                                                        : gputime_line_ns(&best->monotonic, ticks);
}

/* The reverse of that. */
uint64_t past_ticks(const struct past *past, const gputime_page *best, uint64_t ns);

#endif
