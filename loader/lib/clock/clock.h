/* What the rest of the loader may do with a clock, beyond <gputime/host.h>. */
#ifndef GPUTIME_LIB_CLOCK_H
#define GPUTIME_LIB_CLOCK_H

#include "lib/device.h"

/* Opens a clock on a device that stays the caller's. Closing the clock frees its live block, so no
 * kernel may read the time after that. */
gputime_clock *clock_open_device(struct device *device, const gputime_options *options,
                                 gputime_error *error);

/* The best estimate, for converting recorded spans. gputime_get_page() may differ a little, since a
 * line that kernels read can only be steered towards this one gradually. */
void clock_best_page(gputime_clock *clock, gputime_page *page);

/* Gives the caller a handle of its own on the clock's device, to close through its back end. If the
 * clock has no device, this succeeds and gives NULL. */
bool clock_share_device(gputime_clock *clock, struct device **device, gputime_error *error);

#endif
