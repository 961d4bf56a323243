/* Fetching the names of spans: see names.h. */
#include "names.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/peek.h"

struct name {
  uint64_t address;
  char text[];
};

bool peek_at(struct device *device, void *to, uint64_t from, size_t size) {
  return device ? device->backend->peek(device, to, (const void *)from, size)
                : peek_host(to, (const void *)from, size);
}

static int by_address(const void *left, const void *right) {
  uint64_t a = ((const struct name *)left)->address, b = ((const struct name *)right)->address;
  return (a > b) - (a < b);
}

/* Reads a string of unknown length. A driver refuses a read that passes the end of a module's data,
 * so after a refusal, ask for half as much. */
static bool fetch_text(struct device *device, uint64_t address, char text[LONGEST_NAME + 1]) {
  size_t length = 0;
  for (size_t size = LONGEST_NAME / 16; size && length < LONGEST_NAME && !memchr(text, 0, length);)
    if (peek_at(device, text + length, address + length, size))
      length += size;
    else
      size /= 2;
  text[length] = 0;
  return length == LONGEST_NAME || memchr(text, 0, length);
}

const char *name_at(void **names, struct device *device, uint64_t address) {
  if (!address) return "";
  struct name *const *known = tfind(&(struct name){address}, names, by_address);
  if (known) return (*known)->text;

  char text[LONGEST_NAME + 1];
  if (!fetch_text(device, address, text))
    snprintf(text, sizeof text, "(no name can be read at %#lx)", address);
  struct name *name = malloc(sizeof *name + strlen(text) + 1);
  if (!name) return NULL;
  name->address = address;
  memcpy(name->text, text, strlen(text) + 1);
  return tsearch(name, names, by_address) ? name->text : (free(name), NULL);
}

void free_names(void *names) { tdestroy(names, free); }
