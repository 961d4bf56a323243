/* An open device, its clock and its mailbox. This and program.h are for the worker: where they
 * cannot go on, they end it. */
#ifndef GPUTIME_RUNTIME_H
#define GPUTIME_RUNTIME_H

#include "mailbox.h"

/* The best first. */
extern const struct backend *const BACKENDS[3];

/* Which device, and how to treat it. */
struct device_choice {
  const struct backend *backend; /* NULL until it has been chosen. */
  int ordinal;
  bool from_scheduler; /* It names a GPU, and the CPU stands in for any. */
  bool wrap_ordinal;   /* It is a local rank, so take it modulo the number of devices. */
  gputime_options clock;
  gputime_shape shape;
};

struct runtime {
  struct device *device;
  gputime_clock *clock;
  gputime_page page; /* The newest that any program has. */
  uint64_t synced_ns;
  struct mailbox mailbox;
};

struct device *open_chosen_device(const struct device_choice *choice, gputime_error *error);

/* Whether a device can launch that shape. The message names the flag. */
bool check_shape(const struct device *device, const gputime_shape *shape, gputime_error *error);

/* The environment as the user gave it: runtime_open() adds to the worker's own. */
char **copy_environment(void);

/* Sends EVENT_DEVICE. */
void runtime_open(struct runtime *runtime, const struct device_choice *choice);

/* Closes the device and sends EVENT_FINISHED. */
_Noreturn void runtime_finish(struct runtime *runtime, int status);

bool runtime_wants_sync(const struct runtime *runtime);
void runtime_sync(struct runtime *runtime);

#endif
