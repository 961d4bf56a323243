#include "ours.h"
#include "util/util.h"
#include "worker/zone/zone.h"

#include <stdlib.h>

/* The library's constructor reads the zone before any test can choose one. */
static const struct gputime_zone no_zone_yet;
uintptr_t __gputime_zone = (uintptr_t)&no_zone_yet;

void use_zone(const char *tz) {
  static struct gputime_zone *zone;
  char *warning;
  free(zone);
  zone = zone_load(tz, &warning);
  if (warning) die("%s", warning);
  __gputime_zone = (uintptr_t)zone;
  setenv("TZ", tz, 1);
  tzset();
}
