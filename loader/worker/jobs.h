/* Running the supervisor's lists of tests or benchmarks. */
#ifndef GPUTIME_JOBS_H
#define GPUTIME_JOBS_H

#include "program.h"

/* Runs a job in place of the single launch that a test gets. Benchmarks use this. `launch` lacks
 * only the kernel and its arguments. */
typedef struct result job_driver(struct program *program, const struct test *test,
                                 struct launch launch);

/* The whole life of a worker. `drive` is NULL for plain tests. */
_Noreturn void work_on_jobs(const struct assignment *assignment, struct channel channel,
                            job_driver *drive);

/* Runs a kernel that leaves its results in the image's gputime_test_record, as a grid does. Copies
 * that to `record`, and sums it up in `result`, which is `finished` if any warp recorded its times.
 * Returns false if the kernel cannot be launched. */
bool run_grid(struct program *program, const char *kernel, struct launch launch,
              struct result *result, gputime_test_record *record, gputime_error *error);

#endif
