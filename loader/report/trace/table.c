#include "table.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

/* The keys' bytes follow the struct. */
struct node {
  const char *key, *second_key;
  _Alignas(max_align_t) char value[];
};

static int by_keys(const void *left, const void *right) {
  const struct node *a = left, *b = right;
  return strcmp(a->key, b->key) ?: strcmp(a->second_key, b->second_key);
}

void *table_entry(struct table *table, const char *key, const char *second_key, size_t size) {
  struct node *const *known = tfind(&(struct node){key, second_key}, &table->tree, by_keys);
  if (known) return (*known)->value;
  size_t key_size = strlen(key) + 1, second_size = strlen(second_key) + 1;
  struct node *node = need(calloc(1, sizeof *node + size + key_size + second_size));
  node->key = memcpy(node->value + size, key, key_size);
  node->second_key = memcpy(node->value + size + key_size, second_key, second_size);
  need(tsearch(node, &table->tree, by_keys));
  return node->value;
}

const char *table_string(struct table *table, const char *string) {
  return table_entry(table, string, "", 0);
}

void table_free(struct table *table) {
  tdestroy(table->tree, free);
  table->tree = NULL;
}
