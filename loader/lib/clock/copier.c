/* Small copies to and from a device, beside its running kernels: see copier.h. */
#include "copier.h"

#include <string.h>

#include "lib/now.h"

#define PATIENCE_NS (100 * MS)

bool copier_open(struct copier *copier, struct device *device, gputime_error *error) {
  const struct backend *backend = device->backend;
  *copier = (struct copier){backend->share(device, error)};
  return copier->device && (copier->staging = backend->allocate(
                                copier->device, sizeof *copier->staging, true, error));
}

void copier_close(struct copier *copier) {
  struct device *device = copier->device;
  /* Better to leak than to free what a copy is still going to use. */
  if (!device || !device->backend->wait(device, PATIENCE_NS, NULL)) return;
  if (copier->staging) device->backend->free(device, copier->staging, true);
  device->backend->close(device);
}

static bool finish(struct copier *copier, gputime_error *error) {
  gputime_error why;
  if (copier->device->backend->wait(copier->device, PATIENCE_NS, &why))
    return copier->pending = false, true;
  if (why.status == GPUTIME_BUSY)
    fail(&why, GPUTIME_BUSY, "a copy is held up behind other work on the device");
  if (error) *error = why;
  return false;
}

static bool copy(struct copier *copier, void *to, const void *from, size_t size,
                 gputime_error *error) {
  copier->pending = copier->device->backend->copy(copier->device, to, from, size, error);
  return copier->pending && finish(copier, error);
}

/* Waiting first keeps an earlier copy's bytes safe. It also fails if the context has been
 * destroyed, which frees the staging memory. */
bool copier_write(struct copier *copier, void *to, const void *from, size_t size,
                  gputime_error *error) {
  return finish(copier, error) &&
         copy(copier, to, memcpy(copier->staging, from, size), size, error);
}

bool copier_read(struct copier *copier, void *to, const void *from, size_t size,
                 gputime_error *error) {
  return finish(copier, error) && copy(copier, copier->staging, from, size, error) &&
         memcpy(to, copier->staging, size);
}
