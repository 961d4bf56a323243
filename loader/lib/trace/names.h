/* The names of spans, each fetched once from the address that its records give. */
#ifndef GPUTIME_NAMES_H
#define GPUTIME_NAMES_H

#include "lib/device.h"

/* Longer names are cut. */
#define LONGEST_NAME 1024

/* Reads the device's memory, or the host's if `device` is NULL. It waits for no kernel. At an
 * invalid address it returns false, and does no harm. */
bool peek_at(struct device *device, void *to, uint64_t from, size_t size);

/* The text at `address`, which lasts as long as the tree `names`; that starts as NULL. An address
 * that cannot be read gives a text that says so. Returns NULL only if memory has run out. */
const char *name_at(void **names, struct device *device, uint64_t address);

void free_names(void *names);

#endif
