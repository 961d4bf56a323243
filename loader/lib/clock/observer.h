/* Watching a counter through its source: calibrating at first, and then syncing. */
#ifndef GPUTIME_OBSERVER_H
#define GPUTIME_OBSERVER_H

#include "tie.h"

/* All that is known about a counter. It holds no pointer, and so can be copied. */
struct observer {
  struct model model;
  struct tie tie;
  uint64_t sync_ns; /* How long the last sync took. */

  /* Stamps that stay poor are tied anew, but ever more seldom if that does not help. */
  double stamped_error_ns; /* The least of these syncs. */
  int poor_syncs;
  uint64_t retie_ns, retie_wait_ns;
};

/* Checks or measures the rate, and makes the first sync. */
bool observer_calibrate(struct observer *observer, struct source *source,
                        const gputime_options *options, gputime_error *error);

enum effort {
  /* By the probe, or by stamps if that finds no room; within 0.5 ms. */
  SYNC_SHARP,
  /* With the least work for the host and the device. It may wait longer. */
  SYNC_LIGHT,
};

/* A fix that contradicts the model is checked by further ones, which takes longer. After a failure
 * the observer is still sound, and may have learnt that it knows less than it thought. */
bool observer_sync(struct observer *observer, struct source *source, enum effort effort,
                   gputime_error *error);

/* A rough fix from one read, which teaches nothing. False if it does not agree with the model. */
bool observer_check(const struct observer *observer, struct source *source, struct fix *fix);

#endif
