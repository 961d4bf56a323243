/* A table from strings to structs of one size. */
#ifndef GPUTIME_TABLE_H
#define GPUTIME_TABLE_H

#include <stddef.h>

/* All zeros is an empty one. */
struct table {
  void *tree;
};

/* The struct under the pair of keys, which is all zeros at first and never moves. */
void *table_entry(struct table *table, const char *key, const char *second_key, size_t size);
#define ENTRY(type, table, key, second_key) \
  ((type *)table_entry(&(table), key, second_key, sizeof(type)))

/* The table's own copy of a string, so that equal strings have one address. */
const char *table_string(struct table *table, const char *string);

void table_free(struct table *table);

#endif
