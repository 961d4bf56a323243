/* Fixes from stamps. A stamp is a time that the hardware notes by itself, as for a CUDA event, so
 * it can be had even when the GPU has no room for the probe kernel. But stamps count from a zero of
 * their own, their epoch, and take longer to reach the host than the probe's reads do. A tie
 * measures both once, against the probe. After that, stamps alone give fixes. */
#ifndef GPUTIME_TIE_H
#define GPUTIME_TIE_H

#include "model.h"

/* How many one sync takes. Each costs the host some 10 us. */
#define STAMPS 6

struct tie {
  int number;           /* Counts the ties made. It is 0 before the first. */
  bool holds;           /* False if there has been none, or the stamps have since gone wrong. */
  uint64_t epoch_ticks; /* The counter less a stamp. */
  double error_ns;      /* How far that may be out. */
  double half_width_ns; /* The error of the fix that those stamps gave on their own. */
  double least_half_ns; /* Half of the quickest round trip of any stamp. */
  uint64_t step_ticks;  /* The counter's step, as the probe last saw it. */
  double lost_ns;       /* The `lost_ns` of those stamps: see struct stamp. */
};

struct stamps_taken {
  struct stamp at[STAMPS];
  int count;
};

/* Takes at least one stamp and at most `count`, or fails. */
bool take_stamps(struct source *source, int count, uint64_t deadline_ns,
                 struct stamps_taken *stamps, gputime_error *error);

/* Replaces `*tie` with one made from these stamps, if they agree with each other and would give
 * fixes with less error than `error_ns`. `before` is the last fix from before they were taken. */
void tie_to(struct tie *tie, const struct stamps_taken *stamps, const struct model *model,
            struct fix before, double error_ns);

/* Takes up to `count` stamps, and makes a fix for a counter at one of `rates`. tie->holds must be
 * true. */
bool tied_fix(struct tie *tie, struct source *source, struct model *model, struct range rates,
              int count, uint64_t deadline_ns, struct fix *fix, gputime_error *error);

#endif
