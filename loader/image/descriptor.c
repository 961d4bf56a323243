/* Compares an image's descriptor with this loader's, and works out which services the image
 * uses. */
#include "descriptor.h"

#include <string.h>

#include <gputime/abi/span.h>

static const gputime_descriptor OURS = GPUTIME_DESCRIPTOR;

/* A service is something that the loader supplies through a variable. An image uses those whose
 * variables its link has kept. */
static const struct {
  enum gputime_need need;
  const char *symbol;
} SERVICES[] = {
    {GPUTIME_NEEDS_PAGE, GPUTIME_PAGE_SYMBOL},   {GPUTIME_NEEDS_MAILBOX, GPUTIME_MAILBOX_SYMBOL},
    {GPUTIME_NEEDS_ERRNO, GPUTIME_ERRNO_SYMBOL}, {GPUTIME_NEEDS_RESULTS, GPUTIME_RESULTS_SYMBOL},
    {GPUTIME_NEEDS_ZONE, GPUTIME_ZONE_SYMBOL},   {GPUTIME_NEEDS_SPANS, GPUTIME_SPANS_SYMBOL},
    {GPUTIME_NEEDS_HEAP, GPUTIME_HEAP_SYMBOL},   {GPUTIME_NEEDS_STACK, GPUTIME_STACK_SYMBOL},
};

bool is_of_other_version(const char *symbol) {
  for (size_t i = 0; i < COUNT_OF(SERVICES); i++) {
    const char *ours = SERVICES[i].symbol, *version = strrchr(ours, '_');
    if (version[1] == 'v' && !strncmp(symbol, ours, (size_t)(version + 2 - ours)))
      return strcmp(symbol, ours) != 0;
  }
  return false;
}

static bool refuse(gputime_error *error, const char *why) {
  return fail(error, GPUTIME_INVALID, "it was built by another version of gputime (%s); " RECOMPILE,
              why);
}

/* Refuses an image that has a service of another version. With no descriptor, an image is taken for
 * another toolchain's, unless it has symbols of ours: it is then from an older gputime. */
static bool check_symbols(const struct image *image, bool described, gputime_error *error) {
  EACH (symbol, image->symbols) {
    if (is_of_other_version(symbol->name)) return refuse(error, WORD("it has %s", symbol->name));
    if (!described && (after(symbol->name, "gputime_") || after(symbol->name, "__gputime_")))
      return refuse(error, "it has no descriptor");
  }
  return true;
}

static bool check_size(const char *type, uint32_t theirs, uint32_t ours, bool grows,
                       gputime_error *error) {
  /* An older image may have a shorter struct if that only `grows` at its end. A size of 0 means
   * that the image is older than the struct, and does not use it. */
  return theirs == ours || !theirs || (grows && theirs < ours) ||
         refuse(error, WORD("its %s has %u bytes, not %u", type, theirs, ours));
}

bool read_descriptor(struct image *image, gputime_error *error) {
  const struct symbol *symbol = image_symbol(image, GPUTIME_DESCRIPTOR_SYMBOL);
  gputime_descriptor *theirs = &image->descriptor;
  *theirs = symbol ? (gputime_descriptor){0} : OURS;
  if (symbol && symbol->bytes)
    memcpy(theirs, symbol->bytes, symbol->size < sizeof OURS ? symbol->size : sizeof OURS);
  if (theirs->version != OURS.version)
    return refuse(error, WORD("its format is %u, not %u", theirs->version, OURS.version));
  if (!check_symbols(image, symbol, error)) return false;

#define CHECK_SIZE(name, type, grows) \
  if (!check_size(#type, theirs->name##_size, OURS.name##_size, grows, error)) return false;
  GPUTIME_SHARED_STRUCTS(CHECK_SIZE)

  uint32_t found = 0;
  for (size_t i = 0; i < COUNT_OF(SERVICES); i++)
    if (image_symbol(image, SERVICES[i].symbol)) found |= SERVICES[i].need;
  if (theirs->needs & ~found) return refuse(error, "it needs a service that this one lacks");
  theirs->needs = found;
  return true;
}

void stamp_descriptor(struct image *image) {
  const struct symbol *symbol = image_symbol(image, GPUTIME_DESCRIPTOR_SYMBOL);
  if (symbol && symbol->size == sizeof OURS)
    memcpy((char *)symbol->bytes, &image->descriptor, sizeof OURS);
}
