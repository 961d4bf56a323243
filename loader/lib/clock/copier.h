/* Small copies to and from a device, beside its running kernels and with a limit on the wait. */
#ifndef GPUTIME_COPIER_H
#define GPUTIME_COPIER_H

#include <gputime/abi/live.h>

#include "lib/device.h"

/* One thread uses a copier at a time. */
struct copier {
  struct device *device; /* A handle of its own. */
  /* What the device copies to and from, which it may still do after we have stopped waiting. */
  gputime_live *staging;
  bool pending; /* It may. */
};

/* Close it even if this fails. */
bool copier_open(struct copier *copier, struct device *device, gputime_error *error);
void copier_close(struct copier *copier);

/* Each copies at most sizeof(gputime_live) bytes, and gives GPUTIME_BUSY if that takes over 0.1 s.
 * Such a write may still be made, but before any later one. */
bool copier_write(struct copier *copier, void *to, const void *from, size_t size,
                  gputime_error *error);
bool copier_read(struct copier *copier, void *to, const void *from, size_t size,
                 gputime_error *error);

#endif
