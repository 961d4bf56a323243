/* An open device, its clock and its mailbox. Where the runtime_*() functions cannot go on, they
 * end the worker. */
#ifndef GPUTIME_RUNTIME_H
#define GPUTIME_RUNTIME_H

#include "event.h"
#include "mailbox.h"

/* The best first. */
extern const struct backend *const BACKENDS[3];

struct runtime {
  struct device *device;
  gputime_clock *clock;
  gputime_page page; /* For converting ticks: the clock's best when the last kernel ended. */
  uint64_t speed_checked_ns;
  struct mailbox mailbox;
  bool traced;
  uint64_t heap_size, stack_size; /* From the device_choice. */
  LIST(char *) environment;       /* As the user gave it: the worker adds to its own. */
};

struct device *open_chosen_device(const struct device_choice *choice, gputime_error *error);

/* Whether a device can launch that shape. The message names the flag. */
bool check_shape(const struct device *device, const gputime_shape *shape, gputime_error *error);

/* Opens the channel and the device, and sends EVENT_DEVICE. */
void runtime_open(struct runtime *runtime, const struct assignment *assignment,
                  struct channel channel);

/* Closes the device and sends EVENT_FINISHED. */
_Noreturn void runtime_finish(struct runtime *runtime, int status);

/* Call it between kernels. The clock keeps itself in step, but only the probe sees how fast the
 * processor runs, which the stopwatch needs to know. */
void runtime_check_speed(struct runtime *runtime);

#endif
