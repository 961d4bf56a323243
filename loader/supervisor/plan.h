/* Which tests or benchmarks run, in what order, and what came of them. Only the supervisor has it.
 */
#ifndef GPUTIME_PLAN_H
#define GPUTIME_PLAN_H

#include <time.h>

#include "event.h"

/* googletest's seeds are from 1 to this. */
#define LARGEST_SEED 99999

struct plan_settings {
  bool benchmarks; /* Plan each image's benchmarks, and not its tests. */
  bool list;       /* Nothing is to run, and disabled tests and other shards' are entries too. */
  bool also_disabled, shuffle, fail_fast;
  const char *filter;
  long repeat; /* Negative is for ever. */
  uint64_t seed;
  uint64_t shard, shards;
  uint64_t timeout_ns; /* For each entry; 0 is none. */
};

enum verdict { NOT_RUN, PASSED, SKIPPED, FAILED };

/* Failures and skips, each with the memory that its strings are in. */
struct kept_failure {
  struct failure failure;
  void *storage;
};
typedef LIST(struct kept_failure) failure_list;

/* One run of one entry. */
struct outcome {
  enum verdict verdict;
  struct result result;
  failure_list failures;    /* Its skip is among them. */
  uint64_t failures_unseen; /* Counted on the device, but not sent. */
  LIST(char) output;        /* The end of what it printed, if it failed. */
};

struct entry {
  struct job job;
  size_t id;              /* Its place before any shuffle. */
  uint64_t keys[3];       /* The shuffle's order, for its image, its suite and itself. */
  struct outcome outcome; /* Of the last round, or of the first in which it failed. */
  enum verdict verdict;   /* Of this round. */
};

struct plan {
  const struct plan_settings *settings;
  LIST(struct entry) entries;
  size_t matched, disabled; /* Before sharding. */
  time_t started;
  long round;
  size_t next; /* The first entry of this round that has no verdict. */

  char *device;                /* Its description, or NULL if it was never opened. */
  bool failed;                 /* Anything has, in any round. */
  failure_list stray_failures; /* Those outside any test, as in a constructor. */
  char *error;                 /* Why the run could not start or go on, or NULL. */
};

void plan_make(struct plan *plan, const images *images, const struct plan_settings *settings);

/* Returns false after the last round. */
bool plan_next_round(struct plan *plan);

uint64_t plan_seed(const struct plan *plan);

/* One past the last of the neighbouring entries that share a suite with `first`. */
size_t plan_suite_end(const struct plan *plan, size_t first);

/* The same for those that share an image. */
size_t plan_image_end(const struct plan *plan, size_t first);

/* Notes why the run cannot go on. The first cause is the one kept. */
void plan_set_error(struct plan *plan, const char *cause);

/* The exit status that the results so far call for. */
int plan_status(const struct plan *plan);

void outcome_free(struct outcome *outcome);

/* Copies an EVENT_FAILURE. */
struct kept_failure keep_failure(const struct event *event, const char *text);

struct tally {
  size_t verdicts[FAILED + 1];
  uint64_t ns; /* GPUTIME_UNKNOWN if any is. */
};

void tally_add(struct tally *tally, enum verdict verdict, uint64_t ns);

#endif
