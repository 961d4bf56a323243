/* Putting the hardware's stamps of a kernel on the host's timeline. They count at the device's
 * rate, but may have an epoch of their own, so a marker that the host watches goes first. */
#ifndef GPUTIME_STAMPS_H
#define GPUTIME_STAMPS_H

#include "lib/device.h"

/* A marker takes some 5 us on an idle GPU. On a busy one it is not worth waiting for. */
#define MARKER_PATIENCE_NS 1000000

struct stamps {
  /* CLOCK_MONOTONIC before the marker was sent, and once it was seen done, or 0 if it was not. */
  uint64_t sent_ns, seen_ns;
  /* From the hardware, which leaves 0 where it has no stamp. */
  uint64_t marker_ticks, start_ticks, end_ticks;
};

/* Call it once the kernel has ended. */
void stamps_to_host(const struct stamps *stamps, gputime_clock *clock, uint64_t *start_ns,
                    uint64_t *end_ns);

#endif
