/* An open device with fixtures/kernels.c loaded on it, for host tests. */
#ifndef GPUTIME_RIG_H
#define GPUTIME_RIG_H

#include "lib/clock/clock.h"
#include "lib/embed/attach.h"
#include "lib/now.h"

struct rig {
  struct device *device;
  const struct backend *backend;
  gputime_clock *clock;
  void *module;
  volatile uint64_t *shared; /* Two words. */
  gputime_error error;
};

static inline bool rig_write_page(struct rig *rig) {
  size_t size;
  void *address =
      rig->backend->variable(rig->device, rig->module, GPUTIME_PAGE_SYMBOL, &size, &rig->error);
  return address && attach_at(rig->clock, rig->device, address, &rig->error);
}

/* Takes over `device`. One that is NULL has already filled in the rig's error. */
static inline bool rig_open(struct rig *rig, struct device *device, struct code kernels,
                            gputime_options options) {
  if (!device) return false;
  rig->device = device;
  rig->backend = device->backend;
  return (rig->clock = clock_open_device(device, &options, &rig->error)) &&
         (rig->module = rig->backend->load(device, kernels, &rig->error)) &&
         (rig->shared =
              rig->backend->allocate(device, 2 * sizeof *rig->shared, true, &rig->error)) &&
         rig_write_page(rig);
}

static inline void rig_close(struct rig *rig) {
  if (rig->shared) rig->backend->free(rig->device, (void *)rig->shared, true);
  if (rig->module) rig->backend->unload(rig->device, rig->module);
  gputime_close(rig->clock);
  if (rig->device) rig->backend->close(rig->device);
}

/* With no shape, it runs on one thread. */
static inline bool rig_start(struct rig *rig, const char *kernel, struct launch launch) {
  if (!*launch.shape.blocks) launch.shape = ONE_THREAD;
  return (launch.kernel = rig->backend->kernel(rig->device, rig->module, kernel, &rig->error)) &&
         rig->backend->launch(rig->device, &launch, &rig->error);
}

static inline bool rig_run(struct rig *rig, const char *kernel, struct launch launch) {
  return rig_start(rig, kernel, launch) &&
         rig->backend->wait(rig->device, 60 * SECOND, &rig->error);
}

static inline bool rig_time_spin(struct rig *rig, uint64_t ns, uint64_t *start_ns,
                                 uint64_t *end_ns) {
  return rig_run(rig, "spin",
                 (struct launch){.arguments = {(uintptr_t)rig->shared, ns}, .stamped = true}) &&
         rig->backend->times(rig->device, start_ns, end_ns, &rig->error);
}

#endif
