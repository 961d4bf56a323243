/* A hash table with open addressing: a key that finds its slot taken tries the following ones. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "util.h"

/* The value has the caller's size, and the bytes of the two keys follow it. */
struct node {
  const char *key, *second_key;
  _Alignas(max_align_t) char value[];
};

struct table_slot {
  uint64_t hash;
  struct node *node; /* NULL if the slot is free. */
};

static uint64_t hash_of_keys(const char *key, const char *second_key) {
  uint64_t hash = hash_of(key, strlen(key), hash_of(second_key, strlen(second_key), 0));
  return hash ^ hash >> 32; /* The low bits choose the slot, and the high ones are better mixed. */
}

/* The slot that holds the keys, or else the free one where they belong. */
static struct table_slot *find_slot(const struct table *table, uint64_t hash, const char *key,
                                    const char *second_key) {
  for (size_t i = hash;; i++) {
    struct table_slot *slot = &table->slots[i & (table->room - 1)];
    if (!slot->node || (slot->hash == hash && !strcmp(slot->node->key, key) &&
                        !strcmp(slot->node->second_key, second_key)))
      return slot;
  }
}

static void grow(struct table *table) {
  struct table old = *table;
  table->room = 2 * old.room ?: 16;
  table->slots = need(calloc(table->room, sizeof *table->slots));
  for (size_t i = 0; i < old.room; i++) {
    size_t at = old.slots[i].hash;
    if (!old.slots[i].node) continue;
    while (table->slots[at & (table->room - 1)].node) at++;
    table->slots[at & (table->room - 1)] = old.slots[i];
  }
  free(old.slots);
}

void *table_entry(struct table *table, const char *key, const char *second_key, size_t size) {
  if (2 * table->count >= table->room) grow(table);
  uint64_t hash = hash_of_keys(key, second_key);
  struct table_slot *slot = find_slot(table, hash, key, second_key);
  if (slot->node) return slot->node->value;
  size_t key_size = strlen(key) + 1, second_size = strlen(second_key) + 1;
  struct node *node = need(calloc(1, sizeof *node + size + key_size + second_size));
  node->key = memcpy(node->value + size, key, key_size);
  node->second_key = memcpy(node->value + size + key_size, second_key, second_size);
  *slot = (struct table_slot){hash, node};
  table->count++;
  return node->value;
}

/* With a value of no bytes, the entry's address is that of its key. */
const char *table_string(struct table *table, const char *string) {
  return table_entry(table, string, "", 0);
}

bool table_has(const struct table *table, const char *string) {
  return table->count && find_slot(table, hash_of_keys(string, ""), string, "")->node;
}

void table_free(struct table *table) {
  for (size_t i = 0; i < table->room; i++) free(table->slots[i].node);
  free(table->slots);
  *table = (struct table){0};
}
