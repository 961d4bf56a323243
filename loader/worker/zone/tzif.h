/* Time zones that are given as files, such as those in /usr/share/zoneinfo. */
#ifndef GPUTIME_LOADER_ZONE_TZIF_H
#define GPUTIME_LOADER_ZONE_TZIF_H

#include <gputime/abi/zone.h>

/* Adds the contents of a zone file to an empty table. Returns the cause of failure, or NULL. */
const char *zone_add_tzif(struct gputime_zone *zone, const uint8_t *bytes, size_t size);

#endif
