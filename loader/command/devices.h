/* Settling on a device. A process that has touched a driver cannot fork workers, so a worker looks
 * at the devices for us. Both functions die if there is no such device. */
#ifndef GPUTIME_DEVICES_H
#define GPUTIME_DEVICES_H

#include "options.h"

/* The target of the chosen device; or if none is chosen, of the best one present. */
const char *find_target(struct device_choice *choice);

/* Turns the number that a scheduler gave into that of a device, once the back end is known. */
void settle_ordinal(struct options *options);

#endif
