/* The observer: it takes fixes from a source and feeds them to the model. Each such round is a
 * sync. The first one also checks the counter's rate. */
#ifndef GPUTIME_OBSERVER_H
#define GPUTIME_OBSERVER_H

#include "tie.h"

/* All that is known about a counter. It holds no pointer, and so can be copied. */
struct observer {
  struct model model;
  struct tie tie;
  uint64_t sync_ns; /* How long the last sync took. */

  /* If fixes from stamps stay wide, the stamps are tied again (see tie.h); ever more seldom, if
   * that does not help. */
  double stamped_error_ns;          /* The smallest error among those wide fixes. */
  int poor_syncs;                   /* How many there have been in a row. */
  uint64_t retie_ns, retie_wait_ns; /* The earliest time for the next try, and the wait after it. */
};

/* Checks or measures the rate, and makes the first sync. */
bool observer_calibrate(struct observer *observer, struct source *source,
                        const gputime_options *options, gputime_error *error);

enum effort {
  /* As exact as can be had in 0.5 ms: by the probe kernel, or by stamps if the GPU has no room for
   * it. */
  SYNC_SHARP,
  /* With the least work for the host and the device. It may wait longer. */
  SYNC_LIGHT,
};

/* Takes a fix, and adds it to the model. One that contradicts the model is checked by further ones,
 * which takes longer. After a failure the observer can still be used, though its error bound may
 * have grown. */
bool observer_sync(struct observer *observer, struct source *source, enum effort effort,
                   gputime_error *error);

/* Takes a rough fix as cheaply as it can, and leaves the model alone. Returns false if it cannot,
 * or if the fix contradicts the model. */
bool observer_check(const struct observer *observer, struct source *source, struct fix *fix);

#endif
