/* Which tests run, and in what order. Supervisor and worker each keep a copy, in step. */
#ifndef GPUTIME_PLAN_H
#define GPUTIME_PLAN_H

#include <time.h>

#include "event.h"
#include "runner.h"

enum verdict { NOT_RUN, PASSED, SKIPPED, FAILED };

struct outcome {
  enum verdict verdict;
  struct result result;
  char *messages, *output; /* Either may be NULL. */
};

struct entry {
  const struct image *image;
  const struct test *test;
  size_t id;              /* Its place before any shuffle. */
  uint64_t keys[3];       /* The shuffle's order, for its image, its suite and itself. */
  struct outcome outcome; /* Of the last round, or of the first in which it failed. */
  enum verdict verdict;   /* Of this round. */
};

struct plan {
  const struct test_settings *settings;
  LIST(struct entry) entries;
  size_t matched, disabled; /* Before sharding. */
  time_t started;
  char *stray_failures; /* Those of constructors and destructors, or NULL. */
  long round;
  size_t next; /* The first entry of this round that has no verdict. */
};

/* What the worker was last known to be doing, and so what gets the blame if it dies. */
enum phase { BETWEEN, STARTING_IMAGE, IN_ENTRY, ENDING_IMAGE };

/* googletest's filter: "POSITIVE[:POSITIVE...][-NEGATIVE[:NEGATIVE...]]", with * and ?. */
bool filter_matches(const char *filter, const char *name);

void plan_make(struct plan *plan, const images *images, const struct test_settings *settings);
void plan_free(struct plan *plan);

/* Returns false after the last round. */
bool plan_next_round(struct plan *plan);

uint64_t plan_seed(const struct plan *plan);

/* One past the last of the neighbouring entries that share a suite with `first`. */
size_t plan_suite_end(const struct plan *plan, size_t first);

/* The same for those that share an image. */
size_t plan_image_end(const struct plan *plan, size_t first);

struct tally {
  size_t verdicts[FAILED + 1];
  uint64_t ns; /* GPUTIME_UNKNOWN if any is. */
};

void tally_add(struct tally *tally, enum verdict verdict, uint64_t ns);

/* Runs one entry's kernel in a way of its own. */
struct program;
typedef struct result test_driver(struct program *program, const char *kernel, gputime_shape shape);

/* Carries the plan out from `next` on, in a worker. `drive` is NULL for plain tests. */
void plan_work(struct plan *plan, test_driver *drive);

/* Runs a kernel whose warps note their extent. Returns false if it cannot be launched. */
bool run_grid(struct program *program, const char *kernel, struct launch launch,
              struct result *result, gputime_error *error);

/* Writes the reports that the settings ask for. */
void write_reports(const struct plan *plan, const char *device);

#endif
