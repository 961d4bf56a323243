/* The statistics of a benchmark's samples. */
#ifndef GPUTIME_SUMMARY_H
#define GPUTIME_SUMMARY_H

#include "event.h"

/* SPREAD is the standard deviation as a share of the mean. STATISTICS is their number. */
enum statistic { MEDIAN, MINIMUM, P95, MEAN, STDDEV, SPREAD, STATISTICS };

struct summary {
  double of[STATISTICS]; /* By enum statistic. */
};

/* Takes at most MOST_SAMPLES values. Those that are NaN are unknown, and are left out. If half or
 * more are, every statistic is NaN too. */
struct summary summarize(const double *values, size_t count);

#endif
