/* Opening a clock on the caller's GPU, and attaching it to modules whose kernels may be running. */
#include "embedded.h"

#include <stdlib.h>

#include "lib/clock/state.h"
#include "lib/now.h"

void embedded_close(struct embedded *self) {
  copier_close(&self->copier);
  self->device->backend->close(self->device);
  free(self);
}

gputime_clock *embedded_open(const struct attacher *attacher, struct device *device,
                             const gputime_options *options, gputime_error *error) {
  if (!device) return NULL;
  struct embedded *self = malloc(sizeof *self);
  if (!self) return device->backend->close(device), fail_no_memory(error), NULL;
  *self = (struct embedded){attacher, device, .lock = PTHREAD_MUTEX_INITIALIZER};
  gputime_clock *clock = NULL;
  if (!copier_open(&self->copier, device, error) || !waits_open(self, error) ||
      (options && options->manual_sync &&
       !(self->no_live =
             device->backend->allocate_live(self->copier.device, sizeof(gputime_live), error))) ||
      !(clock = clock_open_device(device, options, error)))
    return embedded_close(self), NULL;

  clock->embedded = self;
  clock->waits = self->waits;
  gputime_page page;
  clock_best_page(clock, &page);
  gputime_live *live = clock->source->live;
  if ((!attacher->narrow || check_narrow(&page, error)) &&
      (!live || copier_write(&self->copier, (void *)&live->waits, (void *)&self->waits,
                             sizeof(void *), error)))
    return clock;
  gputime_close(clock);
  return NULL;
}

static bool copy(struct embedded *self, bool to_device, void *to, const void *from, size_t size,
                 gputime_error *error) {
  pthread_mutex_lock(&self->lock);
  bool copied = (to_device ? copier_write : copier_read)(&self->copier, to, from, size, error);
  pthread_mutex_unlock(&self->lock);
  return copied;
}

/* Waits until `page` gives no earlier time than the module's kernels may have read from `old`. */
static void wait_to_catch_up(struct embedded *self, gputime_clock *clock, const gputime_page *old,
                             const gputime_page *page) {
  gputime_live live;
  if (gputime_page_follows(old) && copy(self, false, &live, old->live, sizeof live, NULL))
    old = &live.pages[live.lease.version & 1];
  uint64_t ns = clock_hold_ns(clock, old, page);
  if (ns) sleep_ns(ns);
}

/* Replaces one page. The module's kernels may be running, and see any mixture of the old and the
 * new. */
static bool attach_page(struct embedded *self, gputime_clock *clock, gputime_page *address,
                        gputime_error *error) {
  gputime_page old, page;
  gputime_get_page(clock, &page);
  if (!copy(self, false, &old, address, sizeof old, error) || !check_page(&old, &page, error))
    return false;
  /* Attached already, so only the processor's speed can have changed. */
  if (page.live && old.live == page.live)
    return copy(self, true, &address->ns_per_cycle, &page.ns_per_cycle,
                sizeof page - offsetof(gputime_page, ns_per_cycle), error);

  wait_to_catch_up(self, clock, &old, &page);
  if (!page.live) {
    page.live = self->no_live;
    return copy(self, true, address, &page, sizeof page, error);
  }
  /* Give the page no lines and no lease, so that readers always go to the live block. Write the
   * lease and the pointers first; then no mixture gives a false time. */
  page.monotonic = page.realtime = (gputime_line)GPUTIME_UNSYNCED_LINE;
  page.lease_ticks = 0;
  return copy(self, true, &address->lease_ticks, &page.lease_ticks,
              offsetof(gputime_page, reported_hz) - offsetof(gputime_page, lease_ticks), error) &&
         copy(self, true, address, &page, sizeof page, error);
}

/* The same holder, moved on to its next page; the handle is null after the last. */
static struct holder next_page(struct holder holder) {
  const gputime_symbol *symbol = holder.handle;
  holder.handle = holder.kind == HOLDER_SYMBOLS ? symbol->next : NULL;
  return holder;
}

bool embedded_attach(const struct attacher *attacher, gputime_clock *clock, struct holder holder,
                     gputime_error *error) {
  struct embedded *self = clock ? clock->embedded : NULL;
  if (!self || self->attacher != attacher)
    return fail(error, GPUTIME_INVALID, "the clock did not come from gputime_open_%s*()",
                attacher->backend->name);
  if (!holder.handle)
    return fail(error, GPUTIME_INVALID, "there is nothing to attach to: the handle is null");
  if (!clock_reaches_device(clock, error)) return false;
  for (size_t size; holder.handle; holder = next_page(holder)) {
    gputime_page *address = attacher->find_page(self->device, holder, &size, error);
    if (!address || !check_page_size(size, error) || !attach_page(self, clock, address, error))
      return false;
  }
  return true;
}

/* The caller names a device by its ordinal, by an address in its memory, or else by the vendor's
 * handle. */
struct name {
  const int *ordinal;
  const void *const *address;
  uint64_t handle;
};

static struct device *join(const struct attacher *attacher, struct name name,
                           gputime_error *error) {
  /* A back end that was left out of the build says so when it is asked to count. */
  if (!attacher->join) return attacher->backend->count(&(int){0}, error), NULL;
  if (name.address) return attacher->join_owner(*name.address, error);
  return name.ordinal ? attacher->join(*name.ordinal, error)
                      : attacher->backend->adopt(name.handle, error);
}

/* Success leaves the caller's error alone, whatever was tried and failed on the way. */
static gputime_clock *open_clock(const struct attacher *attacher, struct name name,
                                 const gputime_options *options, gputime_error *error) {
  gputime_error why;
  gputime_clock *clock = embedded_open(attacher, join(attacher, name, &why), options, &why);
  if (!clock && error) *error = why;
  return clock;
}

gputime_clock *gputime_open_cuda(int ordinal, const gputime_options *options,
                                 gputime_error *error) {
  return open_clock(&cuda_attacher, (struct name){&ordinal}, options, error);
}

gputime_clock *gputime_open_cuda_context(struct CUctx_st *context, const gputime_options *options,
                                         gputime_error *error) {
  return open_clock(&cuda_attacher, (struct name){.handle = (uintptr_t)context}, options, error);
}

gputime_clock *gputime_open_hsa(int ordinal, const gputime_options *options, gputime_error *error) {
  return open_clock(&hsa_attacher, (struct name){&ordinal}, options, error);
}

gputime_clock *gputime_open_hsa_agent(uint64_t agent, const gputime_options *options,
                                      gputime_error *error) {
  return open_clock(&hsa_attacher, (struct name){.handle = agent}, options, error);
}

gputime_clock *gputime_open_hsa_owner(const void *address, const gputime_options *options,
                                      gputime_error *error) {
  return open_clock(&hsa_attacher, (struct name){.address = &address}, options, error);
}

bool gputime_attach_cuda_module(gputime_clock *clock, struct CUmod_st *module,
                                struct CUstream_st *stream, gputime_error *error) {
  (void)stream;
  return embedded_attach(&cuda_attacher, clock, (struct holder){HOLDER_MODULE, module}, error);
}

bool gputime_attach_cuda_library(gputime_clock *clock, struct CUlib_st *library,
                                 struct CUstream_st *stream, gputime_error *error) {
  (void)stream;
  return embedded_attach(&cuda_attacher, clock, (struct holder){HOLDER_LIBRARY, library}, error);
}

bool gputime_attach_cuda_symbols(gputime_clock *clock, const gputime_symbol *symbols,
                                 struct CUstream_st *stream, gputime_error *error) {
  (void)stream;
  return embedded_attach(&cuda_attacher, clock, (struct holder){HOLDER_SYMBOLS, symbols}, error);
}

bool gputime_attach_hip_symbols(gputime_clock *clock, const gputime_symbol *symbols,
                                int (*exchange_device)(int), gputime_error *error) {
  struct holder holder = {HOLDER_SYMBOLS, symbols, exchange_device};
  return embedded_attach(&hsa_attacher, clock, holder, error);
}

bool gputime_attach_hsa_executable(gputime_clock *clock, uint64_t executable,
                                   struct hsa_queue_s *queue, gputime_error *error) {
  struct holder holder = {HOLDER_MODULE, (const void *)executable};
  (void)queue;
  return embedded_attach(&hsa_attacher, clock, holder, error);
}
