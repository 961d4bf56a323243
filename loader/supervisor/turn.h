/* Taking turns on a GPU. */
#ifndef GPUTIME_TURN_H
#define GPUTIME_TURN_H

#include "worker/runtime.h"

/* Waits until few enough other test runs are using the device, or for an interrupt. The turn lasts
 * as long as the process. */
void wait_for_turn(const struct device_choice *choice);

#endif
