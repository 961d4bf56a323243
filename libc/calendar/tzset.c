#include "zone.h"

#include <time.h>

char *tzname[2];
long timezone;
int daylight;

/* Setting the variables at start-up, and again when setenv changes TZ, spares localtime and mktime
 * from storing to them on every call. */
[[gnu::constructor(101)]] static void set_zone_variables(void) { tzset(); }

void tzset(void) {
  tzname[0] = (char *)latest_zone_type(false)->name;
  tzname[1] = (char *)latest_zone_type(true)->name;
  timezone = -(long)latest_zone_type(false)->offset_s;
  daylight = local_zone()->has_dst;
}
