/* Turns the host's idea of local time into the table that an image reads. */
#ifndef GPUTIME_LOADER_ZONE_H
#define GPUTIME_LOADER_ZONE_H

#include <gputime/abi/zone.h>

/* Loads the zone that a value of TZ names, or the system's for NULL. If there is no such zone,
 * gives UTC and sets *warning to one line. The caller frees both. */
struct gputime_zone *zone_load(const char *tz, char **warning);

static inline size_t zone_size(const struct gputime_zone *zone) {
  return sizeof *zone + zone->change_count * sizeof *zone->changes;
}

#endif
