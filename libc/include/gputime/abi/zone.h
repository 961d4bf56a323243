/* The time zone, as the loader hands it to an image: a sorted list of changes of local time.
 *
 * The device never evaluates a daylight saving rule. Rules repeat with the calendar, so the host
 * lists one era of them after the zone's history, and the device moves other times into it. */
#ifndef GPUTIME_ZONE_H
#define GPUTIME_ZONE_H

#include <gputime/detail/base.h>

#define GPUTIME_ZONE_TYPE_BITS 5
#define GPUTIME_ZONE_MAX_TYPES (1 << GPUTIME_ZONE_TYPE_BITS)
#define GPUTIME_ZONE_NAME_SIZE 19

/* Beyond any sum of the fields of a struct tm, which stays under 2^56.1. */
#define GPUTIME_ZONE_FOREVER_S (1LL << 57)

/* One kind of local time, such as CEST. */
struct gputime_zone_type {
  int32_t offset_s; /* East of Greenwich. */
  bool is_dst;
  char name[GPUTIME_ZONE_NAME_SIZE];
};

struct gputime_zone_change {
  uint64_t type : GPUTIME_ZONE_TYPE_BITS; /* In effect from time_s on. */
  int64_t time_s : 64 - GPUTIME_ZONE_TYPE_BITS;
};

struct gputime_zone {
  int64_t era_s;          /* The start of the listed era of the rule. */
  int64_t listed_from_s;  /* Earlier times move into that era, */
  int64_t listed_until_s; /* and so do times from here on. */
  uint16_t change_count;  /* With the first at -FOREVER and the last at +FOREVER. */
  bool is_fixed;          /* There is one type, and it is standard time. */
  uint8_t type_count;
  uint8_t latest_type[2]; /* Standard and daylight time, for tzname. */
  bool has_dst;           /* At any time. */
  struct gputime_zone_type types[GPUTIME_ZONE_MAX_TYPES];
  struct gputime_zone_change changes[];
};

GPUTIME_STATIC_ASSERT(sizeof(struct gputime_zone_change) == 8, "host and device must agree");
GPUTIME_STATIC_ASSERT(sizeof(struct gputime_zone) == 800, "host and device must agree");

#endif
