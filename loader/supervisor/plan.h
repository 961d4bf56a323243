/* Which tests or benchmarks run, in what order, and what came of them. Only the supervisor has the
 * plan. An "entry" is one test or benchmark in it, and a "round" is one pass over all the
 * entries. */
#ifndef GPUTIME_PLAN_H
#define GPUTIME_PLAN_H

#include <time.h>

#include "event.h"

/* googletest's seeds are from 1 to this. */
#define LARGEST_SEED 99999

/* What the flags and the environment ask for. */
struct plan_settings {
  bool benchmarks; /* Plan each image's benchmarks, and not its tests. */
  bool list;       /* Only to be listed, so include disabled tests and other shards'. */
  bool also_disabled, shuffle, fail_fast; /* The --gtest_ flags of those names. */
  const char *filter;                     /* As filter.h describes. */
  long repeat;                            /* The number of rounds. Negative is for ever. */
  uint64_t seed;                          /* For the first round's shuffle. */
  uint64_t shard, shards; /* Run only every `shards`th test, starting at index `shard`. */
  uint64_t timeout_ns;    /* The limit for each entry, or 0 for none. */
};

enum verdict { NOT_RUN, PASSED, SKIPPED, FAILED };

/* A failure or a skip, which outlasts the event that brought it. */
struct kept_failure {
  struct failure failure;
  void *storage; /* The memory that its strings are in. Free it with free(). */
};
typedef LIST(struct kept_failure) failure_list;

/* One run of one entry. */
struct outcome {
  enum verdict verdict;
  struct result result;     /* Its counts and its time. */
  failure_list failures;    /* Those that were sent, and its skip if it has one. */
  uint64_t failures_unseen; /* Counted on the device, but not sent. */
  LIST(char) output;        /* The end of what it printed, if it failed. */
};

/* One test or benchmark that is to run. */
struct entry {
  struct job job;
  size_t id;              /* Its place before any shuffle. */
  uint64_t keys[3];       /* Its sort keys in a shuffle: by image, by suite, and its own. */
  struct outcome outcome; /* Of the first round in which it failed, or else of the latest. */
  enum verdict verdict;   /* Of this round. */
};

struct plan {
  const struct plan_settings *settings;
  LIST(struct entry) entries; /* In this round's order. */
  /* Tests that match the filter, in any shard; and those left out as disabled. */
  size_t matched, disabled;
  time_t started; /* When the plan was made. */
  long round;     /* Counts from 0. */
  size_t next;    /* The first entry of this round that has no verdict. */

  char *device;                  /* Its description, or NULL if it was never opened. */
  bool failed;                   /* Something has failed, in this round or an earlier one. */
  failure_list outside_failures; /* Failures outside any test, as in a constructor. */
  char *error;                   /* Why the run could not start or go on, or NULL. */
};

/* Fills in `plan` for its first round. The images and the settings must outlast it. */
void plan_make(struct plan *plan, const images *images, const struct plan_settings *settings);

/* Clears this round's verdicts and shuffles for the next. Returns false, and changes nothing, if
 * there is no next round. */
bool plan_next_round(struct plan *plan);

/* This round's seed. As in googletest, it goes up by one in each round. */
uint64_t plan_seed(const struct plan *plan);

/* One past the last of the neighbouring entries that share a suite with `first`. */
size_t plan_suite_end(const struct plan *plan, size_t first);

/* The same for those that share an image. */
size_t plan_image_end(const struct plan *plan, size_t first);

/* Notes why the run cannot go on. The first cause is the one kept. */
void plan_set_error(struct plan *plan, const char *cause);

/* The exit status that the results so far call for. */
int plan_status(const struct plan *plan);

/* Frees what the outcome holds, and leaves it all zeros. */
void outcome_free(struct outcome *outcome);

/* Decodes an EVENT_FAILURE. The caller frees the result's `storage`. */
struct kept_failure keep_failure(const struct event *event, const char *text);

/* Sums over some entries. All zeros is an empty one. */
struct tally {
  size_t verdicts[FAILED + 1]; /* How many have each verdict. */
  uint64_t ns;                 /* Their total time, or GPUTIME_UNKNOWN if any one's is unknown. */
};

/* Counts one entry. The time of one that was NOT_RUN is ignored. */
void tally_add(struct tally *tally, enum verdict verdict, uint64_t ns);

#endif
