/* Checks a benchmark's samples for signs that they mislead. */
#include "doubts.h"

#include <math.h>

#include "summary.h"

/* Shares of the processor's speed that are worth a note. One reading of the speed is good to 0.5%,
 * and a card changes it in steps of about 1%. */
#define MOVED 0.015
#define HELD_BACK 0.03

/* A single reading can be far out if it was interrupted, so a tenth of them must differ from the
 * median. */
char *clock_moved(const struct measurement *measured) {
  double median_hz = summarize(measured->hz, measured->samples).of[MEDIAN];
  double least_hz = median_hz, most_hz = median_hz;
  size_t strays = 0;
  for (const double *hz = measured->hz; hz < measured->hz + measured->samples; hz++) {
    strays += fabs(*hz / median_hz - 1) > MOVED;
    least_hz = fmin(least_hz, *hz);
    most_hz = fmax(most_hz, *hz);
  }
  if (10 * strays < measured->samples) return NULL;
  return text("the SM clock moved between %.0f and %.0f MHz", least_hz / 1e6, most_hz / 1e6);
}

char *clock_held_back(const struct measurement *measured) {
  double hz = summarize(measured->hz, measured->samples).of[MEDIAN],
         top_hz = (double)measured->top_hz;
  if (!(hz < (1 - HELD_BACK) * top_hz)) return NULL;
  return text("the SMs ran at %.0f MHz, not %.0f: the card is throttled, or its clock is locked",
              hz / 1e6, top_hz / 1e6);
}

char *body_too_short(const struct measurement *measured) {
  if (!(summarize(measured->ns, measured->samples).of[MEDIAN] < 1.5 * measured->empty_grid_ns))
    return NULL;
  return text("the same grid takes %.0f ns with no body; if yours reads no global memory, "
              ".in_kernel = true times it without the grid's start",
              measured->empty_grid_ns);
}
