/* A clock on a GPU whose contexts, queues and modules belong to the caller. */
#ifndef GPUTIME_EMBEDDED_H
#define GPUTIME_EMBEDDED_H

#include <pthread.h>

#include "attach.h"
#include "lib/clock/copier.h"

/* The caller's object whose pages are to be written. */
struct holder {
  enum { HOLDER_MODULE, HOLDER_LIBRARY, HOLDER_SYMBOLS } kind;
  const void *handle; /* A module or HSA executable, a CUlibrary, or a list of gputime_symbol. */
  int (*exchange_device)(int); /* For HIP's symbols; see gputime_attach_hip_symbols(). */
};

/* What embedding needs from a vendor, besides its back end. */
struct attacher {
  const struct backend *backend;
  bool narrow; /* Its device code needs a counter near 1 GHz: see check_narrow(). */
  /* As the back end's open(), but changes nothing for the rest of the process. */
  struct device *(*join)(int ordinal, gputime_error *error);
  /* The device address and size of the holder's first page. Any number of threads may call it at
   * once. */
  void *(*find_page)(struct device *device, struct holder holder, size_t *size,
                     gputime_error *error);
  /* As join(), for the GPU whose memory this is. Only HSA has it. */
  struct device *(*join_owner)(const void *address, gputime_error *error);
};

extern const struct attacher cuda_attacher, hsa_attacher;

/* What such a clock has besides its own fields. */
struct embedded {
  const struct attacher *attacher;
  struct device *device;

  /* Kernels may use these after the clock is closed, so they are freed only with the context. */
  gputime_waits *waits;  /* A device address. */
  gputime_wait_log *log; /* In host memory that the device can reach. */
  gputime_live *no_live; /* With manual_sync, a block of zeros for modules' pages to point to. */

  /* Guards the rest, and is held for a copy or two. */
  pthread_mutex_t lock;
  struct copier copier;
  uint64_t limit_ns; /* From gputime_limit_waits(), or 0. */
};

/* Opens a clock that owns `device`; if this fails, it closes the device. A null device means that
 * opening it failed, and has already filled in `error`. */
gputime_clock *embedded_open(const struct attacher *attacher, struct device *device,
                             const gputime_options *options, gputime_error *error);

void embedded_close(struct embedded *self);

/* Attaches all of the holder's pages to a clock, which must have come from embedded_open() with
 * that attacher. */
bool embedded_attach(const struct attacher *attacher, gputime_clock *clock, struct holder holder,
                     gputime_error *error);

/* From waits.c. Sets `waits` and `log`. */
bool waits_open(struct embedded *self, gputime_error *error);

#endif
