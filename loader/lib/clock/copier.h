/* Small copies to and from a device, beside its running kernels and with a limit on the wait. */
#ifndef GPUTIME_COPIER_H
#define GPUTIME_COPIER_H

#include <gputime/abi/live.h>

#include "lib/device.h"

/* One thread uses a copier at a time. */
struct copier {
  struct device *device; /* A handle of its own. */
  /* Host memory through which each copy passes. The device may still use it after we stop
   * waiting. */
  gputime_live *staging;
  bool pending; /* A copy has not been seen to finish. */
};

/* Opens a copier on its own handle of `device`. Call copier_close() even if this fails. */
bool copier_open(struct copier *copier, struct device *device, gputime_error *error);
void copier_close(struct copier *copier);

/* Each copies at most sizeof(gputime_live) bytes, and gives GPUTIME_BUSY if that takes over 0.1 s.
 * A write that timed out may still arrive, but never after a later one. */
bool copier_write(struct copier *copier, void *to, const void *from, size_t size,
                  gputime_error *error);
bool copier_read(struct copier *copier, void *to, const void *from, size_t size,
                 gputime_error *error);

#endif
