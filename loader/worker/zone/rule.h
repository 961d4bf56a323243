/* Time zones that are given as POSIX rules. */
#ifndef GPUTIME_LOADER_ZONE_RULE_H
#define GPUTIME_LOADER_ZONE_RULE_H

#include <gputime/abi/zone.h>

/* Appends the changes of a rule, such as "CET-1CEST,M3.5.0,M10.5.0/3", which applies from `from_s`
 * on. If that is -GPUTIME_ZONE_FOREVER_S, the rule is the whole zone. Returns the cause of failure,
 * or NULL. */
const char *zone_add_rule(struct gputime_zone *zone, const char *text, int64_t from_s);

#endif
