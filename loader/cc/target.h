/* The kinds of device that images are built for. */
#ifndef GPUTIME_TARGET_H
#define GPUTIME_TARGET_H

#include "lib/device.h"
#include "util/util.h"

struct target {
  const char *prefix; /* What its names start with, such as "sm_". */
  const struct backend *backend;
  const char *folder;  /* The one in lib/gputime with its C library, start-up code and flags. */
  const char *example; /* A name to build for when any will do. */
  bool links_to_ptx;   /* Whether the link writes PTX, which ptxas must assemble. */
  /* Appends the clang flags for the device `name`, to every command. `options` are the user's. Dies
   * if we cannot build for that device with them. */
  void (*add_compile_flags)(strings *command, const char *name, const strings *options);
  /* Appends those that only a link needs. */
  void (*add_link_flags)(strings *command);
};

/* The kind that "cpu", "sm_90" or "gfx942" belongs to. Dies on anything else. */
const struct target *target_named(const char *name);

/* The kind that a back end runs. Every back end has one. */
const struct target *target_of_backend(const struct backend *backend);

#endif
