/* The source of a GPU's clock, put together from a back end's probe or sampler, its stamps and its
 * copies. The probe has a queue to itself, since on a full GPU it may wait long for room. Stamps
 * and copies go through another. */
#include <stdlib.h>

#include "copier.h"
#include "lib/now.h"
#include "source.h"

struct device_source {
  struct source source, *reader; /* `reader` takes the samples: the probe, or a sampler. */
  struct device *probed;         /* The handle that `reader` uses. */
  struct copier copier;
};

static struct device_source *self_of(struct source *source) {
  return (struct device_source *)source;
}

static bool collect(struct source *source, uint64_t deadline_ns, struct batch *batch,
                    gputime_error *error) {
  struct source *reader = self_of(source)->reader;
  if (!reader->collect(reader, deadline_ns, batch, error)) return false;
  uint64_t worst_ticks = self_of(source)->probed->worst_step_ticks;
  if (batch->step.ticks < worst_ticks) batch->step = (struct step_seen){worst_ticks, true};
  return true;
}

static bool stamp(struct source *source, uint64_t deadline_ns, struct stamp *stamp,
                  gputime_error *error) {
  struct device *device = self_of(source)->copier.device;
  if (!device->backend->stamp(device, deadline_ns, stamp, error)) return false;
  /* Each reading of the host's clock may be out by one of its own steps. */
  uint64_t step_ns = host_step_ns();
  stamp->before_ns -= step_ns;
  stamp->after_ns += step_ns;
  return true;
}

static bool write_memory(struct source *source, void *to, const void *from, size_t size,
                         gputime_error *error) {
  return copier_write(&self_of(source)->copier, to, from, size, error);
}

static void close_source(struct source *source) {
  struct device_source *self = self_of(source);
  if (self->reader) self->reader->close(self->reader);
  if (source->live && !self->copier.pending)
    self->probed->backend->free(self->probed, source->live, false);
  copier_close(&self->copier);
  if (self->probed) self->probed->backend->close(self->probed);
  free(self);
}

struct source *device_source(struct device *device, bool follow, gputime_error *error) {
  const struct backend *backend = device->backend;
  struct device_source *self = malloc(sizeof *self);
  if (!self) return fail_no_memory(error), NULL;
  *self = (struct device_source){{device->reported_hz, collect, close_source, clock_ns, sleep_ns,
                                  backend->stamp ? stamp : NULL, write_memory}};
  if ((self->probed = backend->share(device, error)) &&
      (self->reader = backend->sample ? sampler_source(backend->sample, self->probed,
                                                       device->reported_hz, error)
                                      : probe_source(self->probed, error)) &&
      copier_open(&self->copier, device, error) &&
      (!follow || (self->source.live =
                       backend->allocate_live(self->copier.device, sizeof(gputime_live), error))))
    return &self->source;
  close_source(&self->source);
  return NULL;
}
