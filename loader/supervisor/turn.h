/* Taking turns on a GPU. */
#ifndef GPUTIME_TURN_H
#define GPUTIME_TURN_H

#include "event.h"

/* Waits until few enough other processes are using the device, or for an interrupt. With no back
 * end chosen, the turn is one at looking for devices. Returns what end_turn() takes; a turn also
 * ends with its process. */
int wait_for_turn(const struct device_choice *choice);
void end_turn(int turn);

/* A new string that is the same in each process that means this GPU, whichever others the process
 * can see. The choice's back end must be a GPU's, or NULL. */
char *machine_wide_name(const struct device_choice *choice);

#endif
