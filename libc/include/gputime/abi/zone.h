/* The time zone, as the loader hands it to an image: a sorted list of changes of local time.
 *
 * The device never evaluates a daylight saving rule. The calendar repeats after an era of 400
 * years, and so do such rules. So the host lists the zone's history and then one era of the rule,
 * and the device shifts any other time into that era. Times here are in seconds since 1970, UTC. */
#ifndef GPUTIME_ZONE_H
#define GPUTIME_ZONE_H

#include <gputime/detail/base.h>

#define GPUTIME_ZONE_TYPE_BITS 5
#define GPUTIME_ZONE_MAX_TYPES (1 << GPUTIME_ZONE_TYPE_BITS)
#define GPUTIME_ZONE_NAME_SIZE 19

/* Further from 0 than any time that a struct tm can stand for, which is under 2^56.1 s. */
#define GPUTIME_ZONE_FOREVER_S (1LL << 57)

/* One kind of local time, such as CEST. */
struct gputime_zone_type {
  int32_t offset_s; /* Local time less UTC. */
  bool is_dst;
  char name[GPUTIME_ZONE_NAME_SIZE]; /* The abbreviation, and a zero. */
};

struct gputime_zone_change {
  uint64_t type : GPUTIME_ZONE_TYPE_BITS; /* An index into `types`, in effect from time_s on. */
  int64_t time_s : 64 - GPUTIME_ZONE_TYPE_BITS;
};

struct gputime_zone {
  int64_t era_s;          /* The start of the listed era of the rule. */
  int64_t listed_from_s;  /* Earlier times move into that era, */
  int64_t listed_until_s; /* and so do times from here on. */
  /* Counting a first at -GPUTIME_ZONE_FOREVER_S and a last at +GPUTIME_ZONE_FOREVER_S. */
  uint16_t change_count;
  bool is_fixed;          /* There is one type, and it is standard time. */
  uint8_t type_count;     /* How many of `types` are in use. */
  uint8_t latest_type[2]; /* The latest types of standard and of daylight time, for tzname. */
  bool has_dst;           /* Whether the zone has ever had daylight time. */
  struct gputime_zone_type types[GPUTIME_ZONE_MAX_TYPES];
  struct gputime_zone_change changes[];
};

GPUTIME_STATIC_ASSERT(sizeof(struct gputime_zone_change) == 8, "host and device must agree");
GPUTIME_STATIC_ASSERT(sizeof(struct gputime_zone) == 800, "host and device must agree");

#endif
