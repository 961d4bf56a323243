#include "embedded.h"

#include <pthread.h>
#include <stdlib.h>

#include "lib/clock/source.h"

/* A source that wraps the probe's, so that the clock owns all of this. */
struct embedded {
  struct source source, *probe;
  struct device *probed;

  /* Attaching has its own handle on the device: the probe's queue may be stuck on a full GPU. */
  pthread_mutex_t lock;
  const struct attacher *attacher;
  struct device *attached;
  void *module, *state;
};

static bool collect(struct source *source, uint64_t deadline_ns, struct batch *batch,
                    gputime_error *error) {
  struct source *probe = ((struct embedded *)source)->probe;
  return probe->collect(probe, deadline_ns, batch, error);
}

static void close_embedded(struct source *source) {
  struct embedded *self = (struct embedded *)source;
  const struct backend *backend = self->attacher->backend;
  if (!self->state || self->attacher->close(self->state)) {
    if (self->module) backend->unload(self->attached, self->module);
    if (self->attached) backend->close(self->attached);
  }
  if (self->probe) self->probe->close(self->probe);
  if (self->probed) backend->close(self->probed);
  free(self);
}

/* The caller names a device by its ordinal, or else by the vendor's handle. */
struct name {
  const int *ordinal;
  uint64_t handle;
};

static struct device *join(const struct attacher *attacher, struct name name,
                           gputime_error *error) {
  if (!attacher->join) return attacher->backend->count(&(int){0}, error), NULL; /* To say why. */
  return name.ordinal ? attacher->join(*name.ordinal, error)
                      : attacher->backend->adopt(name.handle, error);
}

static gputime_clock *open_clock(const struct attacher *attacher, struct name name,
                                 const gputime_options *options, gputime_error *error) {
  const struct backend *backend = attacher->backend;
  struct embedded *self = malloc(sizeof *self);
  if (!self) return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  *self = (struct embedded){.lock = PTHREAD_MUTEX_INITIALIZER, .attacher = attacher};
  if (!(self->probed = join(attacher, name, error)) ||
      !(self->probe = probe_source(self->probed, error)) ||
      !(self->attached = join(attacher, name, error)) ||
      !(self->module = backend->load_probe(self->attached, error)) ||
      !(self->state = attacher->open(self->attached, self->module, error)))
    return close_embedded(&self->source), NULL;

  self->source = *self->probe;
  self->source.collect = collect;
  self->source.close = close_embedded;
  gputime_clock *clock = clock_open(&self->source, options, error);
  if (!clock || !attacher->narrow) return clock;
  gputime_page page;
  gputime_get_page(clock, &page);
  return check_narrow(&page, error) ? clock : (gputime_close(clock), NULL);
}

static bool attach(const struct attacher *attacher, gputime_clock *clock, struct holder holder,
                   void *queue, gputime_error *error) {
  struct embedded *self = clock ? (struct embedded *)clock_source(clock) : NULL;
  if (!self || self->source.close != close_embedded || self->attacher != attacher)
    return fail(error, GPUTIME_INVALID, "the clock did not come from gputime_open_%s*()",
                attacher->backend->name);
  if (!holder.handle)
    return fail(error, GPUTIME_INVALID, "there is nothing to attach to: the handle is null");
  pthread_mutex_lock(&self->lock);
  bool attached = attacher->attach(self->state, clock, holder, queue, error);
  pthread_mutex_unlock(&self->lock);
  return attached;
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

bool gputime_attach_cuda_module(gputime_clock *clock, struct CUmod_st *module,
                                struct CUstream_st *stream, gputime_error *error) {
  return attach(&cuda_attacher, clock, (struct holder){HOLDER_MODULE, module}, stream, error);
}

bool gputime_attach_cuda_library(gputime_clock *clock, struct CUlib_st *library,
                                 struct CUstream_st *stream, gputime_error *error) {
  return attach(&cuda_attacher, clock, (struct holder){HOLDER_LIBRARY, library}, stream, error);
}

bool gputime_attach_cuda_symbols(gputime_clock *clock, const gputime_symbol *symbols,
                                 struct CUstream_st *stream, gputime_error *error) {
  return attach(&cuda_attacher, clock, (struct holder){HOLDER_SYMBOLS, symbols}, stream, error);
}

bool gputime_attach_hsa_executable(gputime_clock *clock, uint64_t executable,
                                   struct hsa_queue_s *queue, gputime_error *error) {
  struct holder holder = {HOLDER_MODULE, (const void *)executable};
  return attach(&hsa_attacher, clock, holder, queue, error);
}
