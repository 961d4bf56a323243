#ifndef GPUTIME_LOADER_ZONE_RULE_H
#define GPUTIME_LOADER_ZONE_RULE_H

#include <gputime/abi/zone.h>

/* Appends a POSIX rule, such as "CET-1CEST,M3.5.0,M10.5.0/3", in effect from from_s on. From
 * -GPUTIME_ZONE_FOREVER_S, it is the whole zone. Returns the cause of failure, or NULL. */
const char *zone_add_rule(struct gputime_zone *zone, const char *text, int64_t from_s);

#endif
