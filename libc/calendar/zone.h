/* Looks up times in the loader's zone. */
#ifndef GPUTIME_CALENDAR_ZONE_H
#define GPUTIME_CALENDAR_ZONE_H

#include <gputime/abi/launch.h>
#include <gputime/abi/zone.h>
#include <gputime/detail/arch.h>

GPUTIME_SUPPLIED(__gputime_zone);

/* Null until the program changes TZ. In an image that cannot, the compiler knows that. */
extern const struct gputime_zone *__gputime_chosen_zone;

static inline const struct gputime_zone *local_zone(void) {
  return __gputime_chosen_zone ? __gputime_chosen_zone
                               : (const struct gputime_zone *)__gputime_zone;
}

/* A stretch of time with one kind of local time. */
struct zone_span {
  int64_t start_s, end_s;
  const struct gputime_zone_type *type;
};

struct zone_span __gputime_zone_span(int64_t time_s);

static inline bool span_holds(const struct zone_span *span, int64_t time_s) {
  return (time_s >= span->start_s) & (time_s < span->end_s);
}

/* The zone's latest standard or daylight time. */
static inline const struct gputime_zone_type *latest_zone_type(bool is_dst) {
  return &local_zone()->types[local_zone()->latest_type[is_dst]];
}

#endif
