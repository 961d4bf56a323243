/* The kinds of worker that the command starts. */
#ifndef GPUTIME_WORKER_H
#define GPUTIME_WORKER_H

#include "event.h"

/* Runs the first image's main, and finishes with its status. */
worker_main work_on_program;

/* Each runs lists of jobs until it gets an empty one. */
worker_main work_on_tests, work_on_benchmarks;

/* Looks at the chosen device, or if no back end was chosen at the best one present. It finishes
 * with the number of such devices as its status, and the device's target as its text. */
worker_main work_as_scout;

#endif
