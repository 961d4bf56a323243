/* Checking a module's page and replacing it: see attach.h. */
#include "attach.h"

#include "lib/clock/fixed_point.h"

#define CURE "build it with the headers of this libgputime"

bool check_page_size(size_t size, gputime_error *error) {
  return size == sizeof(gputime_page) ||
         fail(error, GPUTIME_INVALID, "the module's page has %zu bytes, not %zu; " CURE, size,
              sizeof(gputime_page));
}

bool check_narrow(const gputime_page *page, gputime_error *error) {
  return (page->frequency_hz && is_narrow(page->ns_per_tick, page->sync_ticks)) ||
         fail(error, GPUTIME_INVALID,
              "the device code takes its counter for nanoseconds, but this clock runs at %lu Hz "
              "and reads %lu",
              page->frequency_hz, page->sync_ticks);
}

bool check_page(const gputime_page *old, const gputime_page *page, gputime_error *error) {
  if (old->magic != GPUTIME_PAGE_MAGIC)
    return fail(error, GPUTIME_INVALID, "the module's " GPUTIME_PAGE_SYMBOL " is not a page");
  if (old->version != GPUTIME_PAGE_VERSION)
    return fail(error, GPUTIME_INVALID, "the module's page is of version %u, not %d; " CURE,
                old->version, GPUTIME_PAGE_VERSION);
  /* A page that has a rate of 1 GHz before its first sync belongs to code that takes the counter
   * for nanoseconds. */
  bool nanoseconds = old->frequency_hz == GPUTIME_NS_PER_S && old->error_ns == GPUTIME_UNKNOWN;
  return check_page_size(old->size, error) && (!nanoseconds || check_narrow(page, error));
}

/* NVIDIA's device code does not test its page's pointers for null. So where the clock has no live
 * block or waits, keep the pointers to the module's own blocks of zeros. */
static bool keep_old_pointers(const gputime_page *old, gputime_page *page, gputime_error *error) {
  if (!page->waits) page->waits = old->waits;
  if (page->live) return true;
  page->live = old->live;
  return !gputime_page_follows(old) ||
         fail(error, GPUTIME_INVALID,
              "the module follows another clock, and so takes only one that keeps itself in step");
}

bool gputime_attach(gputime_clock *clock, const gputime_target *target, gputime_error *error) {
  if (!clock || !target || !target->read || !target->write)
    return fail(error, GPUTIME_INVALID, "the clock, the target or a callback is a null pointer");
  if (!check_page_size(target->size, error)) return false;

  gputime_page old, page;
  gputime_error why = {GPUTIME_FAILED, 0, "read", "the module's page could not be read"};
  if (target->read(target->context, &old, sizeof old, &why)) {
    gputime_get_page(clock, &page);
    if (!check_page(&old, &page, error) || !keep_old_pointers(&old, &page, error)) return false;
    why = (gputime_error){GPUTIME_FAILED, 0, "write", "the module's page could not be written"};
    if (target->write(target->context, &page, sizeof page, &why)) return true;
  }
  if (error) *error = why;
  return false;
}

struct place {
  struct device *device;
  void *address;
};

static bool read_place(void *context, void *to, size_t size, gputime_error *error) {
  const struct place *at = context;
  return at->device->backend->read(at->device, to, at->address, size, error);
}

static bool write_place(void *context, const void *from, size_t size, gputime_error *error) {
  const struct place *at = context;
  return at->device->backend->write(at->device, at->address, from, size, error);
}

bool attach_at(gputime_clock *clock, struct device *device, void *address, gputime_error *error) {
  struct place at = {device, address};
  return gputime_attach(
      clock, &(gputime_target){sizeof(gputime_page), read_place, write_place, &at}, error);
}
