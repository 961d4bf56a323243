/* Carrying out a plan of tests or benchmarks: turns events into verdicts, blames a dead worker on
 * what it was doing, and starts another for the rest. */
#ifndef GPUTIME_BLAME_H
#define GPUTIME_BLAME_H

#include "plan.h"

/* What a listener is told while a plan runs. The entry concerned is always the plan's `next`. */
struct news {
  enum {
    NEWS_DEVICE, /* The plan's `device` is known. */
    NEWS_ROUND_START,
    NEWS_ROUND_END, /* The round lasted from `start_ns` until now. */
    NEWS_ENTRY_START,
    NEWS_ENTRY_END, /* The entry began at `start_ns`, and has ended with `outcome`. */
    NEWS_FAILURE,   /* `failure` has happened. It may be a skip, or outside any entry. */
    NEWS_EVENT,     /* The worker sent `event` and `text`, which affect no verdict. */
  } kind;
  /* Each is set only for the kinds that name it. The pointers last only for the call. */
  uint64_t start_ns;
  const struct outcome *outcome;
  const struct failure *failure;
  const struct event *event;
  const char *text;
};

/* A report that follows a run as it goes. */
typedef void listener(const struct plan *plan, const struct news *news);

/* Runs the plan in workers that each call work(assignment), and puts the outcomes in it. Returns
 * when every round is done, when a failure stops a --gtest_fail_fast run, when the plan has an
 * error, or on an interrupt. */
void carry_out(struct plan *plan, worker_main *work, const struct assignment *assignment,
               listener *tell);

#endif
