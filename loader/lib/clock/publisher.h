/* The publisher keeps a live block (see <gputime/abi/live.h>) in step. It decides when to sync,
 * which line to give the device, and in what order to write it.
 *
 * Time must never step back for a kernel, so the publisher corrects a line by bending it: the new
 * line starts where the old one is, with a slope that makes it meet the best guess a little later.
 * It may do that only once the old line's lease has run out. docs/how-it-works.md gives the
 * rules. */
#ifndef GPUTIME_PUBLISHER_H
#define GPUTIME_PUBLISHER_H

#include "observer.h"

/* A clock that is further ahead than this has been through a suspend or a reset. It is set back,
 * since waiting for the host to catch up would take too long. */
#define LONGEST_HOLD_NS 1000000000

struct publisher {
  gputime_page page;   /* The last page that was sent, with `lease_ticks` as granted. */
  gputime_lease lease; /* The last lease that was sent. */
  bool unconfirmed;    /* Writing the lease failed, so it must be sent again. */

  bool awaits_lapse; /* The line is to be bent as soon as its lease has run out. */
  /* Set from a bend until its write is known to have arrived. `grant_ns` is then worked out from
   * the line before the bend and the fix at which it was made. */
  bool bending;
  gputime_line old_line;
  struct fix bent_at;
  /* The new line gets no lease before this time, by which it has passed all that the old one can
   * have given. */
  uint64_t grant_ns;
};

/* Fills in the source's live block, which nothing reads yet. Sets when the first turn is due. */
bool publisher_start(struct publisher *publisher, const struct model *model, struct source *source,
                     uint64_t *due_ns, gputime_error *error);

/* Takes one turn: syncs, and renews or bends the line as needed. Returns when the next turn is due
 * on CLOCK_MONOTONIC, or GPUTIME_UNKNOWN once the device has faulted. It never sleeps. Readers stay
 * safe even if a turn comes late, or stalls at any point. */
uint64_t publisher_turn(struct publisher *publisher, struct observer *observer,
                        struct source *source);

/* Leaves a line whose lease never ends. It may sleep until the last lease has run out. */
void publisher_finish(struct publisher *publisher, struct observer *observer,
                      struct source *source);

#endif
