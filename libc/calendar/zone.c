#include "zone.h"

#include <gputime/calendar.h>

const struct gputime_zone *__gputime_chosen_zone;

enum { HALF_YEAR_S = GPUTIME_S_PER_ERA / 800 };

/* Daylight time makes a change every half year. Where it has done so from time_s to the end of the
 * list, counting half years finds the change just before or just after time_s. */
static uint32_t guess_change(const struct gputime_zone *zone, int64_t time_s) {
  uint32_t last = zone->change_count - 2U;
  int64_t back_s = zone->changes[last].time_s + HALF_YEAR_S / 2 - time_s;
  uint32_t halves = gputime_mulhi32((uint32_t)(back_s >> 16), (1ULL << 48) / HALF_YEAR_S);
  uint32_t index = back_s < 0 ? last : halves < last ? last - halves : 0;
  return index - (zone->changes[index].time_s > time_s);
}

/* This bisection takes the same steps for every time, so lanes stay together. */
static uint32_t find_change(const struct gputime_zone *zone, int64_t time_s) {
  uint32_t index = 0;
  for (uint32_t left = zone->change_count - 1; left > 1; left -= left / 2)
    index += zone->changes[index + left / 2].time_s <= time_s ? left / 2 : 0;
  return index;
}

static struct zone_span span_from(const struct gputime_zone *zone, uint32_t index,
                                  int64_t moved_s) {
  const struct gputime_zone_change *change = &zone->changes[index];
  return (struct zone_span){change[0].time_s + moved_s, change[1].time_s + moved_s,
                            &zone->types[change->type]};
}

/* The time must lie within GPUTIME_ZONE_FOREVER_S of 1970. */
struct zone_span __gputime_zone_span(int64_t time_s) {
  const struct gputime_zone *zone = local_zone();
  int64_t moved_s = 0;
  if (time_s < zone->listed_from_s || time_s >= zone->listed_until_s)
    moved_s = gputime_floor_div(time_s - zone->era_s, GPUTIME_S_PER_ERA) * GPUTIME_S_PER_ERA;

  struct zone_span span = span_from(zone, guess_change(zone, time_s - moved_s), moved_s);
  if (GPUTIME_LIKELY(span_holds(&span, time_s))) return span;
  return span_from(zone, find_change(zone, time_s - moved_s), moved_s);
}
