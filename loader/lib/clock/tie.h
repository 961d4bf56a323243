/* Fixes from stamps, which a GPU makes even when it has no room for a thread. A stamp has an epoch
 * of its own, and the host sees it later than it does the probe's reads. Tying measures both. */
#ifndef GPUTIME_TIE_H
#define GPUTIME_TIE_H

#include "model.h"

/* In one sync. Each takes some 10 us of the host's time. */
#define STAMPS 6

struct tie {
  int number;           /* Counts the ties made. It is 0 before the first. */
  bool holds;           /* False if there has been none, or the stamps have since gone wrong. */
  uint64_t epoch_ticks; /* The counter less a stamp. */
  double error_ns;      /* How far that may be out. */
  double half_width_ns; /* Of the stamps that were tied. */
  double least_half_ns; /* Half of the quickest round trip of any stamp. */
  uint64_t step_ticks;  /* As the probe last saw it. */
  double lost_ns;       /* Theirs, as in struct stamp. */
};

struct stamps_taken {
  struct stamp at[STAMPS];
  int count;
};

/* Takes at least one stamp and at most `count`, or fails. */
bool take_stamps(struct source *source, int count, uint64_t deadline_ns,
                 struct stamps_taken *stamps, gputime_error *error);

/* Ties stamps to a model of which `before` was the last fix to precede them, if they make sense and
 * later fixes would then be sharper than `error_ns`. */
void tie_to(struct tie *tie, const struct stamps_taken *stamps, const struct model *model,
            struct fix before, double error_ns);

/* A fix from up to `count` stamps, for a counter at one of `rates`. The tie must hold. */
bool tied_fix(struct tie *tie, struct source *source, struct model *model, struct range rates,
              int count, uint64_t deadline_ns, struct fix *fix, gputime_error *error);

#endif
