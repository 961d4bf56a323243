/* Parses zone files, as tzfile(5) describes them. */
#include "tzif.h"
#include "rule.h"
#include "table.h"

#include <string.h>

enum { HEADER_SIZE = 44, VERSION_AT = 4, COUNTS_AT = 20, TYPE_SIZE = 6, MAX_RULE_SIZE = 256 };
enum { UT_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, TRANSITIONS, TYPES, NAME_BYTES, COUNTS };

/* A header and its data. Version 1 has one with 32-bit times; later ones add one with 64. */
struct block {
  size_t time_size, count[COUNTS];
  const uint8_t *times, *type_indices, *types, *names, *end;
};

static int64_t read_signed(const uint8_t *bytes, size_t size) {
  uint64_t value = bytes[0] & 0x80 ? UINT64_MAX : 0;
  for (size_t i = 0; i < size; i++) value = value << 8 | bytes[i];
  return (int64_t)value;
}

static const char *find_block(struct block *block, const uint8_t *start, const uint8_t *end,
                              size_t time_size) {
  size_t size = (size_t)(end - start);
  if (size < HEADER_SIZE || memcmp(start, "TZif", 4) != 0) return "it is not in TZif format";
  size_t *count = block->count;
  for (size_t i = 0; i < COUNTS; i++)
    count[i] = (uint32_t)read_signed(start + COUNTS_AT + 4 * i, 4);
  size_t data_size = count[TRANSITIONS] * (time_size + 1) + count[TYPES] * TYPE_SIZE +
                     count[NAME_BYTES] + count[LEAP_SECONDS] * (time_size + 4) +
                     count[STANDARD_FLAGS] + count[UT_FLAGS];
  if (data_size > size - HEADER_SIZE) return "it is cut short";
  block->time_size = time_size;
  block->times = start + HEADER_SIZE;
  block->type_indices = block->times + count[TRANSITIONS] * time_size;
  block->types = block->type_indices + count[TRANSITIONS];
  block->names = block->types + count[TYPES] * TYPE_SIZE;
  block->end = block->times + data_size;
  return NULL;
}

static const char *add_change(struct gputime_zone *zone, const struct block *block, int64_t time_s,
                              size_t type_index) {
  if (type_index >= block->count[TYPES]) return "a kind of local time is missing";
  const uint8_t *record = block->types + type_index * TYPE_SIZE;
  struct gputime_zone_type type = {.offset_s = (int32_t)read_signed(record, 4),
                                   .is_dst = record[4]};
  if (type.offset_s <= -25 * 3600 || type.offset_s >= 26 * 3600) return "an offset is out of range";
  size_t name_at = record[5];
  if (name_at >= block->count[NAME_BYTES]) return "an abbreviation is missing";
  const char *name = (const char *)block->names + name_at;
  const char *error =
      zone_name_type(&type, name, strnlen(name, block->count[NAME_BYTES] - name_at));
  return error ? error : zone_add(zone, time_s, &type);
}

/* The rule for times after the last transition stands between two newlines, and may be empty. */
static const char *add_footer(struct gputime_zone *zone, const uint8_t *start, const uint8_t *end,
                              int64_t from_s) {
  const uint8_t *close = start < end ? memchr(start + 1, '\n', (size_t)(end - start) - 1) : NULL;
  if (!close || *start != '\n' || close - start > MAX_RULE_SIZE) return "its final rule is damaged";
  char rule[MAX_RULE_SIZE] = "";
  memcpy(rule, start + 1, (size_t)(close - start) - 1);
  return *rule ? zone_add_rule(zone, rule, from_s) : NULL;
}

const char *zone_add_tzif(struct gputime_zone *zone, const uint8_t *bytes, size_t size) {
  const uint8_t *end = bytes + size;
  struct block block;
  const char *error = find_block(&block, bytes, end, 4);
  if (!error && bytes[VERSION_AT]) error = find_block(&block, block.end, end, 8);
  if (error) return error;
  if (block.count[LEAP_SECONDS]) return "it counts leap seconds, which POSIX time does not";

  int64_t last_s = INT64_MIN;
  error = add_change(zone, &block, last_s, 0);
  for (size_t i = 0; i < block.count[TRANSITIONS] && !error; i++) {
    int64_t time_s = read_signed(block.times + i * block.time_size, block.time_size);
    if (time_s < last_s) return "its transitions are out of order";
    last_s = time_s;
    error = add_change(zone, &block, time_s, block.type_indices[i]);
  }
  return error || !bytes[VERSION_AT] ? error : add_footer(zone, block.end, end, last_s);
}
