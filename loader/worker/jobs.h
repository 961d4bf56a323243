/* Running the supervisor's lists of tests or benchmarks. */
#ifndef GPUTIME_JOBS_H
#define GPUTIME_JOBS_H

#include "program.h"

/* Runs one job's kernel in a way of its own. */
typedef struct result job_driver(struct program *program, const struct test *test,
                                 struct launch launch);

/* The whole life of a worker. `drive` is NULL for plain tests. */
_Noreturn void work_on_jobs(const struct assignment *assignment, struct channel channel,
                            job_driver *drive);

/* Runs a kernel whose warps note their extent, and gives the record that they leave. The result is
 * `finished` if any warp did so. Returns false if the kernel cannot be launched. */
bool run_grid(struct program *program, const char *kernel, struct launch launch,
              struct result *result, gputime_test_record *record, gputime_error *error);

#endif
