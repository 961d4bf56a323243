/* A clock on a GPU whose contexts, queues and modules belong to the caller. */
#ifndef GPUTIME_EMBEDDED_H
#define GPUTIME_EMBEDDED_H

#include "attach.h"

/* What holds the pages to be written. */
struct holder {
  enum { HOLDER_MODULE, HOLDER_LIBRARY, HOLDER_SYMBOLS } kind;
  const void *handle;
};

/* A vendor's way of writing pages in order with the caller's kernels. One thread at a time. */
struct attacher {
  const struct backend *backend;
  bool narrow; /* Its device code reads only narrow lines. */
  /* As the back end's open(), but changes nothing for the rest of the process. */
  struct device *(*join)(int ordinal, gputime_error *error);
  /* `module` is the probe's. Gives the state that the other two take. */
  void *(*open)(struct device *device, void *module, gputime_error *error);
  bool (*close)(void *state); /* False if a write that needs the module is still queued. */
  bool (*attach)(void *state, gputime_clock *clock, struct holder holder, void *queue,
                 gputime_error *error);
};

extern const struct attacher cuda_attacher, hsa_attacher;

#endif
