/* Keeping a live block in step: when to sync, which line to give the device, and in what order to
 * write it. docs/how-it-works.md explains the rules that this keeps. */
#ifndef GPUTIME_PUBLISHER_H
#define GPUTIME_PUBLISHER_H

#include "observer.h"

/* A clock that is further ahead than this has met a suspend or a reset, and is set back. */
#define LONGEST_HOLD_NS 1000000000

struct publisher {
  gputime_page page;   /* The last to be sent. Its own lease is what readers can count on. */
  gputime_lease lease; /* The same. */
  bool unconfirmed;    /* The lease may not have arrived. */

  bool awaits_lapse; /* The line is to be bent as soon as its lease has run out. */
  /* From a bend until the new line has passed all that the old one can have given. */
  bool bending;
  gputime_line old_line;
  struct fix bent_at;
  uint64_t grant_ns; /* No lease may be granted before this. */
};

/* Fills in the source's live block, which nothing reads yet. Sets when the first turn is due. */
bool publisher_start(struct publisher *publisher, const struct model *model, struct source *source,
                     uint64_t *due_ns, gputime_error *error);

/* Syncs and publishes as needed, and returns when the next turn is due: GPUTIME_UNKNOWN once the
 * device is beyond reach. It never sleeps. A turn may come late, or stall at any point. */
uint64_t publisher_turn(struct publisher *publisher, struct observer *observer,
                        struct source *source);

/* Leaves a line that holds for good. It may sleep until the last lease has run out. */
void publisher_finish(struct publisher *publisher, struct observer *observer,
                      struct source *source);

#endif
