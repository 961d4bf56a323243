/* What the rest of the loader may do with a clock, beyond <gputime/host.h>. */
#ifndef GPUTIME_LIB_CLOCK_H
#define GPUTIME_LIB_CLOCK_H

#include "lib/device.h"

/* The clock of a device that the caller keeps. No kernel may read it once it is closed. */
gputime_clock *clock_open_device(struct device *device, const gputime_options *options,
                                 gputime_error *error);

/* The page by which to convert recorded ticks. That of gputime_get_page() is bent to meet it. */
void clock_best_page(gputime_clock *clock, gputime_page *page);

/* A handle of the caller's own on the clock's device, to be closed through its back end. NULL, with
 * no error, if the clock has no device. */
bool clock_share_device(gputime_clock *clock, struct device **device, gputime_error *error);

#endif
