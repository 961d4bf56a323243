/* A hash table from pairs of strings to structs of one size. */
#ifndef GPUTIME_TABLE_H
#define GPUTIME_TABLE_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty table. */
struct table {
  size_t count;             /* Of its entries. */
  struct table_slot *slots; /* At most half of them are in use. */
  size_t room;              /* The number of slots: 0, or a power of two. */
};

/* The struct stored under the two keys, which are copied. A new one is all zeros. It keeps its
 * address until table_free(). Where one key is enough, give "" for the second. */
void *table_entry(struct table *table, const char *key, const char *second_key, size_t size);
#define ENTRY(type, table, key, second_key) \
  ((type *)table_entry(&(table), key, second_key, sizeof(type)))

/* Stores a string and returns the table's copy, so that equal strings have one address. Do not mix
 * this with ENTRY() in one table. */
const char *table_string(struct table *table, const char *string);

/* Whether table_string() has stored this string. */
bool table_has(const struct table *table, const char *string);

/* Frees every entry, and leaves the table empty. */
void table_free(struct table *table);

#endif
