/* Builds a zone table, change by change. Here and in the readers that feed it, a function that can
 * fail returns the cause, or NULL on success. */
#ifndef GPUTIME_LOADER_ZONE_TABLE_H
#define GPUTIME_LOADER_ZONE_TABLE_H

#include <gputime/abi/zone.h>

/* A rule adds about 800 changes, two in each of 400 years. The longest real history has about
 * 310. */
enum { ZONE_MAX_CHANGES = 4096 };
#define ZONE_MAX_SIZE \
  (sizeof(struct gputime_zone) + ZONE_MAX_CHANGES * sizeof(struct gputime_zone_change))

/* Empties a table of ZONE_MAX_SIZE bytes. */
void zone_begin(struct gputime_zone *zone);

/* Appends a change to the kind of local time `type`. It replaces any changes at or after `time_s`.
 * The first must be at -GPUTIME_ZONE_FOREVER_S. */
const char *zone_add(struct gputime_zone *zone, int64_t time_s,
                     const struct gputime_zone_type *type);

/* Completes the table for the device. Call it once, after the last change. */
void zone_end(struct gputime_zone *zone);

/* Sets a type's abbreviation, such as "CET", from `length` bytes that need no zero after them. */
const char *zone_name_type(struct gputime_zone_type *type, const char *name, size_t length);

#endif
