/* Choosing the device. A process that has used a GPU driver cannot fork working children, so a
 * worker looks at the devices for us. Both functions die if there is no such device. */
#ifndef GPUTIME_DEVICES_H
#define GPUTIME_DEVICES_H

#include "options.h"

/* Returns the compiler's target for the chosen device, such as "sm_90a". If no back end has been
 * chosen, it takes the best one present and sets choice->backend. */
const char *find_target(struct device_choice *choice);

/* If options->device.ordinal came from CTest or from a rank, makes it the number of a real device.
 * It may have to choose the back end for that. */
void settle_ordinal(struct options *options);

#endif
