/* Measuring one benchmark, in the worker. */
#ifndef GPUTIME_MEASURE_H
#define GPUTIME_MEASURE_H

#include "report/summary.h"
#include "supervisor/plan.h"

/* The text of an EVENT_MEASURED. Each sample is of one iteration, less the loop around it. */
struct measurement {
  uint64_t iterations, threads;
  size_t samples;
  double ns[MOST_SAMPLES], cycles[MOST_SAMPLES]; /* Cycles are NaN where they are unknown. */
};

/* Sends EVENT_MEASURED, unless the benchmark fails or is skipped. */
test_driver measure;

#endif
