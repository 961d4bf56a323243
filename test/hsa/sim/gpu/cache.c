/* A compute unit's caches, which are as stale as the memory model allows: a line hears nothing of
 * what the host, another unit, or the unit's other cache writes. */
#include <string.h>

#include "wave.h"

static struct line *place_of(struct cache *cache, u64 address) {
  u64 number = address / LINE_BYTES, count = COUNT_OF(cache->lines);
  return &cache->lines[(number ^ number / count) % count];
}

static bool holds(const struct cache *cache, const struct line *line, u64 address) {
  return line->generation == cache->generation && address - line->address < LINE_BYTES;
}

void cache_read(struct cache *cache, u64 address, void *to, unsigned bytes) {
  struct line *line = place_of(cache, address);
  if (!holds(cache, line, address)) {
    const u64 *memory = (u64 *)((char *)reach(address, READ) - address % LINE_BYTES);
    line->address = address - address % LINE_BYTES;
    line->generation = cache->generation;
    for (unsigned i = 0; i < COUNT_OF(line->words); i++) line->words[i] = LOAD(&memory[i]);
  }
  memcpy(to, (char *)line->words + address % LINE_BYTES, bytes);
}

void cache_write(struct cache *cache, u64 address, const void *from, unsigned bytes) {
  struct line *line = place_of(cache, address);
  if (holds(cache, line, address)) memcpy((char *)line->words + address % LINE_BYTES, from, bytes);
}

void cache_drop_line(struct cache *cache, u64 address) {
  struct line *line = place_of(cache, address);
  if (holds(cache, line, address)) line->generation--;
}

void cache_invalidate(struct cache *cache) { cache->generation++; }
