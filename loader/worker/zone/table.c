/* Keeps a zone table's changes in order, and its kinds of local time free of repeats. */
#include "table.h"

#include <string.h>

void zone_begin(struct gputime_zone *zone) {
  *zone = (struct gputime_zone){.listed_from_s = INT64_MIN, .listed_until_s = INT64_MAX};
}

static bool same_type(const struct gputime_zone_type *a, const struct gputime_zone_type *b) {
  return a->offset_s == b->offset_s && a->is_dst == b->is_dst && strcmp(a->name, b->name) == 0;
}

const char *zone_add(struct gputime_zone *zone, int64_t time_s,
                     const struct gputime_zone_type *type) {
  if (time_s >= GPUTIME_ZONE_FOREVER_S) return NULL;
  if (time_s < -GPUTIME_ZONE_FOREVER_S) time_s = -GPUTIME_ZONE_FOREVER_S;

  unsigned index = 0;
  while (index < zone->type_count && !same_type(&zone->types[index], type)) index++;
  if (index == GPUTIME_ZONE_MAX_TYPES) return "it has too many kinds of local time";
  if (index == zone->type_count) zone->types[zone->type_count++] = *type;

  while (zone->change_count && zone->changes[zone->change_count - 1].time_s >= time_s)
    zone->change_count--;
  if (zone->change_count && zone->changes[zone->change_count - 1].type == index) return NULL;
  if (zone->change_count == ZONE_MAX_CHANGES - 1) return "it has too many transitions";
  zone->changes[zone->change_count++] = (struct gputime_zone_change){index, time_s};
  return NULL;
}

void zone_end(struct gputime_zone *zone) {
  for (uint32_t i = 0; i < zone->change_count; i++) {
    uint8_t index = zone->changes[i].type;
    bool is_dst = zone->types[index].is_dst;
    zone->latest_type[is_dst] = index;
    zone->has_dst |= is_dst;
  }
  zone->is_fixed = zone->type_count == 1 && !zone->has_dst;
  if (!zone->has_dst) zone->latest_type[1] = zone->latest_type[0];
  zone->changes[zone->change_count++] = (struct gputime_zone_change){0, GPUTIME_ZONE_FOREVER_S};
}

const char *zone_name_type(struct gputime_zone_type *type, const char *name, size_t length) {
  if (length >= sizeof type->name) return "an abbreviation is too long";
  memset(type->name, 0, sizeof type->name);
  memcpy(type->name, name, length);
  return NULL;
}
