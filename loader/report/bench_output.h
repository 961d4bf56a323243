/* What a run of benchmarks prints: a table, or Google Benchmark's JSON. Only those results go to
 * stdout. */
#ifndef GPUTIME_BENCH_OUTPUT_H
#define GPUTIME_BENCH_OUTPUT_H

#include "supervisor/blame.h"

/* Call this before the plan runs, and give carry_out() the listener. */
void bench_output_open(const struct plan *plan, bool json);
listener bench_output_hear;

/* Call this after the run. It prints the JSON, which after an error holds the benchmarks that came
 * before it. */
void bench_output_close(const struct plan *plan);

#endif
