/* Any bytes as a zone file or a rule. A table that comes of them must be sound and usable. */
#include "ours.h"
#include "random.h"
#include "worker/zone/rule.h"
#include "worker/zone/table.h"
#include "worker/zone/tzif.h"
#include "worker/zone/zone.h"

#include <stdlib.h>
#include <string.h>

static void use_table(const struct gputime_zone *zone, uint64_t seed) {
  if (zone->change_count < 2 || zone->changes[0].time_s != -GPUTIME_ZONE_FOREVER_S) abort();
  for (int i = 1; i < zone->change_count; i++)
    if (zone->changes[i].time_s <= zone->changes[i - 1].time_s) abort();

  uintptr_t previous = __gputime_zone;
  __gputime_zone = (uintptr_t)zone;
  for (int i = 0; i < 8; i++) {
    struct tm tm = random_tm(&seed, 32);
    ours_mktime(&tm);
    time_t time = zone->changes[random_below(&seed, zone->change_count)].time_s;
    time += random_sized(&seed, 1, 63);
    if (ours_localtime_r(&time, &tm)) ours_mktime(&tm);
  }
  __gputime_zone = previous;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  struct gputime_zone *zone = malloc(ZONE_MAX_SIZE);
  char *rule = strndup((const char *)bytes, size);
  zone_begin(zone);
  const char *error = size && *bytes == 'T' ? zone_add_tzif(zone, bytes, size)
                                            : zone_add_rule(zone, rule, -GPUTIME_ZONE_FOREVER_S);
  if (!error) {
    zone_end(zone);
    struct gputime_zone *exact = memcpy(malloc(zone_size(zone)), zone, zone_size(zone));
    use_table(exact, size);
    free(exact);
  }
  free(rule);
  free(zone);
  return 0;
}
