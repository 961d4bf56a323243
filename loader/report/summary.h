/* The statistics of a benchmark's samples. */
#ifndef GPUTIME_SUMMARY_H
#define GPUTIME_SUMMARY_H

#include "event.h"

enum statistic { MEDIAN, MINIMUM, P95, MEAN, STDDEV, SPREAD, STATISTICS };

/* SPREAD is the standard deviation as a share of the mean. */
struct summary {
  double of[STATISTICS];
};

/* Unknown values are NaN, and are left out. If half or more are, all statistics are NaN too. */
struct summary summarize(const double *values, size_t count);

#endif
