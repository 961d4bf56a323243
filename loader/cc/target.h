/* The kinds of device that images are built for. */
#ifndef GPUTIME_TARGET_H
#define GPUTIME_TARGET_H

#include "lib/device.h"
#include "util/util.h"

struct target {
  const char *prefix; /* Of its names, such as "sm_" for "sm_90". */
  const struct backend *backend;
  const char *folder;  /* In lib/gputime: its C library, its start-up code and its flags. */
  const char *example; /* A name to build for when any will do. */
  bool links_to_ptx;   /* The link leaves assembly, for ptxas. */
  /* Each adds to a command line what the named device needs. `options` are the user's. */
  void (*add_compile_flags)(strings *command, const char *name, const strings *options);
  void (*add_link_flags)(strings *command);
};

/* The kind that "cpu", "sm_90" or "gfx942" belongs to. Dies on anything else. */
const struct target *target_named(const char *name);

const struct target *target_of_backend(const struct backend *backend);

#endif
