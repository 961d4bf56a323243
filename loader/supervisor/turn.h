/* Taking turns on a GPU with the machine's other gputime processes. */
#ifndef GPUTIME_TURN_H
#define GPUTIME_TURN_H

#include "event.h"

/* Waits until few enough other processes are using the device, or for an interrupt. The CPU needs
 * no wait. Processes that have chosen no back end, and are about to look for devices, queue only
 * among themselves. Returns a handle for end_turn(). */
int wait_for_turn(const struct device_choice *choice);

/* Lets another process in. A turn also ends with its process. */
void end_turn(int turn);

/* A new string that is the same in each process that means this GPU, whichever others the process
 * can see. The choice's back end must be a GPU's, or NULL. */
char *machine_wide_name(const struct device_choice *choice);

#endif
