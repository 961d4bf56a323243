/* Running a launch on host threads, which are called lanes. */
#ifndef GPUTIME_LANES_H
#define GPUTIME_LANES_H

#include <gputime/arch/cpu/machine.h>

#include "lib/device.h"

struct lanes;

/* Starts the launch, or returns NULL if the threads cannot be had. All threads of a block run at
 * once. Several blocks do too, unless the image has shared memory: there is only one copy of that,
 * so its blocks run one after another. */
struct lanes *lanes_start(const struct launch *launch, bool has_shared_memory,
                          gputime_error *error);

/* From the first lane's start to the last one's end, on CLOCK_MONOTONIC. */
struct lane_times {
  uint64_t start_ns, end_ns;
};

/* Returns true, and frees `lanes`, if they all end in time. A stamped launch fills in `times`. The
 * error is GPUTIME_BUSY, or GPUTIME_FAULT once a stack has overflowed. */
bool lanes_wait(struct lanes *lanes, uint64_t timeout_ns, struct lane_times *times,
                gputime_error *error);

/* Has a thread that waits for the mailbox call `answer` itself, which returns whether any letter
 * was waiting. To hand a letter to another thread takes milliseconds when every core is busy. */
void lanes_answer_letters(bool (*answer)(void *context), void *context);

/* Fills in the functions through which an image's code naps, finds its position, meets a barrier
 * and ends its thread. */
void lanes_equip(gputime_machine *machine);

#endif
