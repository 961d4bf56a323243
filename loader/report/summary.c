/* Works out the median, the spread and the other statistics of some samples. */
#include "summary.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

struct summary summarize(const double *values, size_t count) {
  double known[MOST_SAMPLES], sum = 0, squares = 0;
  size_t n = 0;
  for (size_t i = 0; i < count; i++)
    if (!isnan(values[i])) sum += known[n++] = values[i];
  if (!n || 2 * n <= count) return (struct summary){{NAN, NAN, NAN, NAN, NAN, NAN}};

  qsort(known, n, sizeof *known, ascending);
  double mean = sum / (double)n;
  for (size_t i = 0; i < n; i++) squares += (known[i] - mean) * (known[i] - mean);
  double stddev = n > 1 ? sqrt(squares / (double)(n - 1)) : 0;
  return (struct summary){{[MEDIAN] = (known[(n - 1) / 2] + known[n / 2]) / 2,
                           [MINIMUM] = known[0],
                           [P95] = known[(95 * n + 99) / 100 - 1], /* By the nearest-rank method. */
                           [MEAN] = mean,
                           [STDDEV] = stddev,
                           [SPREAD] = mean > 0 ? stddev / mean : 0}};
}
