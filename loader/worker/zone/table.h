/* Builds a zone table, change by change. Here and in the readers that feed it, a function that can
 * fail returns the cause, or NULL on success. */
#ifndef GPUTIME_LOADER_ZONE_TABLE_H
#define GPUTIME_LOADER_ZONE_TABLE_H

#include <gputime/abi/zone.h>

/* An era of a rule is 800 changes, and the longest real history is about 310. */
enum { ZONE_MAX_CHANGES = 4096 };
#define ZONE_MAX_SIZE \
  (sizeof(struct gputime_zone) + ZONE_MAX_CHANGES * sizeof(struct gputime_zone_change))

/* Empties a table of ZONE_MAX_SIZE bytes. */
void zone_begin(struct gputime_zone *zone);

/* Appends a change, which replaces any that are not earlier. The first must be at -FOREVER. */
const char *zone_add(struct gputime_zone *zone, int64_t time_s,
                     const struct gputime_zone_type *type);

void zone_end(struct gputime_zone *zone);

const char *zone_name_type(struct gputime_zone_type *type, const char *name, size_t length);

#endif
