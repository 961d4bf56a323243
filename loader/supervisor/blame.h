/* Carrying out a plan of tests or benchmarks: turns events into verdicts, blames a dead worker on
 * what it was doing, and starts another for the rest. */
#ifndef GPUTIME_BLAME_H
#define GPUTIME_BLAME_H

#include "plan.h"

/* What the reports hear while a plan runs. The entry meant is always the plan's `next`. */
struct news {
  enum {
    NEWS_DEVICE, /* The plan's `device` is known. */
    NEWS_ROUND_START,
    NEWS_ROUND_END, /* From `start_ns` until now. */
    NEWS_ENTRY_START,
    NEWS_ENTRY_END, /* With this round's `outcome`. It began at `start_ns`. */
    NEWS_FAILURE,   /* `failure`, which may be a skip, or outside any entry. */
    NEWS_EVENT,     /* `event` and its `text`, which bear on no verdict. */
  } kind;
  uint64_t start_ns;
  const struct outcome *outcome;
  const struct failure *failure;
  const struct event *event;
  const char *text;
};

typedef void listener(const struct plan *plan, const struct news *news);

/* Returns when every round is done, when the plan has an error, or on an interrupt. */
void carry_out(struct plan *plan, worker_main *work, const struct assignment *assignment,
               listener *tell);

#endif
