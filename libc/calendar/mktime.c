/* Finds the time at which local clocks show given fields. A "wall" time is the sum of those
 * fields as if they were UTC. Where clocks skip or repeat it, the choices are glibc's. */
#include "fields.h"
#include "zone.h"

/* glibc seeks a time with the tm_isdst asked for in steps of just under a week, earlier side
 * first, for a little over seven years. */
enum { SEEK_STEP_S = 601200, SEEK_STEPS = 381 };

/* How often to retry with the offset that the last try landed in. Outside a gap, real zones settle
 * by then. Inside one, an even count comes back to the first offset. */
enum { RETRIES = 2 };

/* One copy serves every try, which keeps images small. */
[[gnu::noinline]] static struct zone_span look_up(int64_t time_s) {
  return __gputime_zone_span(time_s);
}

/* Any count above SEEK_STEPS is as good as another. */
static int steps_to_cover(int64_t distance_s) {
  const int reach_s = SEEK_STEPS * SEEK_STEP_S;
  return (distance_s > reach_s ? reach_s : (int)distance_s - 1) / SEEK_STEP_S + 1;
}

/* The offset of the nearest time whose is_dst is not that of `span`, which holds time_s. With none
 * in reach, daylight time is taken to be an hour ahead. */
static int32_t other_offset_s(int64_t time_s, struct zone_span span) {
  const struct gputime_zone_type *type = span.type;
  int back = steps_to_cover(time_s - span.start_s + 1);
  int ahead = steps_to_cover(span.end_s - time_s);
  while (back <= SEEK_STEPS || ahead <= SEEK_STEPS) {
    int steps = back <= ahead ? -back : ahead;
    span = look_up(time_s + (int64_t)steps * SEEK_STEP_S);
    if (span.type->is_dst != type->is_dst) return span.type->offset_s;
    if (steps <= 0) back = steps_to_cover(time_s - span.start_s + 1);
    if (steps >= 0) ahead = steps_to_cover(span.end_s - time_s);
  }
  return type->offset_s + (type->is_dst ? -3600 : 3600);
}

/* Clocks jumped over the wall time, so each of two offsets lands in the other. Reading it as
 * standard time, unless told otherwise, moves it forward across a spring gap. Between two of a
 * kind, glibc's search stays with the one that it tried first, and it starts from UTC. */
static int32_t gap_offset_s(const struct gputime_zone_type *first,
                            const struct gputime_zone_type *second, int tm_isdst) {
  if (first->is_dst == second->is_dst) return second->offset_s == 0 ? 0 : first->offset_s;
  return (first->is_dst == (tm_isdst > 0) ? first : second)->offset_s;
}

/* Only numbers pass through this call, so mktime's caller may keep its struct tm in registers. */
[[gnu::noinline]] static int32_t wall_offset_s(int64_t wall_s, int tm_isdst) {
  struct zone_span span = look_up(wall_s);
#pragma nounroll
  for (int retry = 0;; retry++) {
    const struct gputime_zone_type *tried = span.type;
    int64_t time_s = wall_s - tried->offset_s;
    if (!span_holds(&span, time_s)) span = look_up(time_s);
    if (span.type->offset_s == tried->offset_s) {
      if (tm_isdst < 0 || span.type->is_dst == (tm_isdst > 0)) return tried->offset_s;
      return other_offset_s(time_s, span);
    }
    if (retry == RETRIES) return gap_offset_s(tried, span.type, tm_isdst);
  }
}

[[gnu::always_inline]] time_t mktime(struct tm *tm) {
  const struct gputime_zone_type *type = local_zone()->types;
  int32_t offset_s = type->offset_s;
  bool is_fixed = local_zone()->is_fixed;
  struct gputime_tm fields = fields_of(tm);
  if (GPUTIME_LIKELY(gputime_is_near_date(&fields) & is_fixed & (tm->tm_isdst <= 0))) {
    int64_t wall_s = gputime_near_timegm(&fields);
    *tm = tm_of(fields, false, offset_s, type->name);
    return wall_s - offset_s;
  }

  int64_t wall_s = gputime_sum_fields_s(&fields);
  /* Seconds beyond 0 to 59 are elapsed time, and have no say in the offset. */
  int elapsed_s = tm->tm_sec < 0 ? tm->tm_sec : tm->tm_sec > 59 ? tm->tm_sec - 59 : 0;
  time_t time = wall_s - wall_offset_s(wall_s - elapsed_s, tm->tm_isdst);
  return localtime_r(&time, tm) ? time : -1;
}

[[gnu::weak]] time_t timelocal(struct tm *tm) { return mktime(tm); }
