/* An open device, its clock and its mailbox. Where the runtime_*() functions cannot go on, they
 * end the worker. */
#ifndef GPUTIME_RUNTIME_H
#define GPUTIME_RUNTIME_H

#include "event.h"
#include "mailbox.h"

/* In order of preference, for when the user names no device. */
extern const struct backend *const BACKENDS[3];

struct runtime {
  struct device *device;
  gputime_clock *clock;
  /* For turning ticks into time: the best that was known when the last kernel ended. */
  gputime_page page;
  uint64_t speed_measured_ns; /* When the processor's speed was last measured. */
  struct mailbox mailbox;
  bool traced;                    /* From the assignment. */
  uint64_t heap_size, stack_size; /* From the device_choice. */
  LIST(char *) environment; /* For programs: as the user gave it, without what the worker sets. */
};

/* Returns NULL on failure, with the device's name at the start of the message. */
struct device *open_chosen_device(const struct device_choice *choice, gputime_error *error);

/* Whether a device can launch that shape. The message names the flag. */
bool check_shape(const struct device *device, const gputime_shape *shape, gputime_error *error);

/* Opens the channel and the device, and sends EVENT_DEVICE. */
void runtime_open(struct runtime *runtime, const struct assignment *assignment,
                  struct channel channel);

/* Closes the device and sends EVENT_FINISHED. */
_Noreturn void runtime_finish(struct runtime *runtime, int status);

/* Measures the processor's speed again, if the last figure is old. Call it between kernels. The
 * stopwatch needs that speed, and the syncs that the clock makes by itself do not measure it. */
void runtime_refresh_speed(struct runtime *runtime);

#endif
