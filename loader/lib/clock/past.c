/* Converting old ticks by the syncs on either side of them: see past.h. */
#include "past.h"

#include <string.h>

#include "fixed_point.h"
#include "lib/now.h"
#include "model.h"

/* Syncs that are closer together than this say nothing new. */
#define SPACING_NS (100 * MS)

/* The time at `ticks` on the straight line from `a` to `b`, after a.ns. */
static double ns_between(struct past_point a, struct past_point b, uint64_t ticks) {
  return signed_difference(b.ns, a.ns) * signed_difference(ticks, a.ticks) /
         signed_difference(b.ticks, a.ticks);
}

/* Drops the point whose loss does least harm: the one that its neighbours predict best, weighted by
 * the gap that it would leave. So the points at which the rate changed remain. */
static void thin(struct past *past) {
  struct past_point *end = past->points + past->count, *dullest = past->points + 1;
  double least_harm = 1e300;
  for (struct past_point *at = dullest; at + 1 < end; at++) {
    double off_ns =
        magnitude(signed_difference(at->ns, at[-1].ns) - ns_between(at[-1], at[1], at->ticks));
    double harm = off_ns * signed_difference(at[1].ns, at[-1].ns);
    if (harm < least_harm) least_harm = harm, dullest = at;
  }
  memmove(dullest, dullest + 1, (size_t)(end - dullest - 1) * sizeof *dullest);
  past->count--;
}

void past_add(struct past *past, const gputime_page *best) {
  if (!best->frequency_hz) return;
  struct past_point now = {best->sync_ticks, gputime_line_ns(&best->monotonic, best->sync_ticks)};
  if (past->count) {
    struct past_point last = past->points[past->count - 1];
    double host_ns = signed_difference(now.ns, last.ns);
    double counted_ns = signed_difference(now.ticks, last.ticks) * ratio_of(best->ns_per_tick);
    if (magnitude(counted_ns - host_ns) > 2 * UPSET * larger(host_ns, SPACING_NS))
      past->count = 0; /* A suspend or a reset. */
    else if (host_ns < SPACING_NS)
      return;
  }
  if (past->count == PAST_POINTS) thin(past);
  past->points[past->count++] = now;
}

/* How many points lie at or before `ticks`. */
static int count_up_to(const struct past *past, uint64_t ticks) {
  int low = 0;
  for (int high = past->count; low < high;) {
    int middle = (low + high) / 2;
    if ((int64_t)(past->points[middle].ticks - ticks) > 0)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

uint64_t past_old_ns(const struct past *past, const gputime_page *best, uint64_t ticks) {
  const gputime_line *line = &best->monotonic;
  uint64_t recent_ticks = past_recent_ticks(best);

  /* The points lead to where the present line takes over. Leave out those within a second of that,
   * as their small errors would make for a wrong rate. */
  int usable = count_up_to(past, recent_ticks - best->frequency_hz);
  if (!usable) return gputime_line_ns(line, ticks);
  int before = count_up_to(past, ticks);
  if (before > usable) before = usable;
  struct past_point from = past->points[before ? before - 1 : 0];
  if (!before) return from.ns + gputime_line_ns(line, ticks) - gputime_line_ns(line, from.ticks);
  struct past_point recent = {recent_ticks, gputime_line_ns(line, recent_ticks)};
  struct past_point to = before < usable ? past->points[before] : recent;
  return from.ns + (uint64_t)(int64_t)ns_between(from, to, ticks);
}

uint64_t past_ticks(const struct past *past, const gputime_page *best, uint64_t ns) {
  if (!best->frequency_hz) return GPUTIME_UNKNOWN;
  /* Solve by the present line, and again with what that turns out to be off by. Each pass shrinks
   * the error by the share by which the rate has changed. */
  const gputime_line *line = &best->monotonic;
  uint64_t ticks = ticks_at(line, best->sync_ticks, ns), last_off_ns = 0;
  for (int pass = 0; pass < 16; pass++) {
    uint64_t off_ns = past_ns(past, best, ticks) - gputime_line_ns(line, ticks);
    if (off_ns == last_off_ns) break;
    ticks = ticks_at(line, ticks, ns - off_ns);
    last_off_ns = off_ns;
  }
  return ticks;
}
