/* What a run of benchmarks prints: a table, or Google Benchmark's JSON. Only those results go to
 * stdout. */
#ifndef GPUTIME_BENCH_OUTPUT_H
#define GPUTIME_BENCH_OUTPUT_H

#include "supervisor/blame.h"

void bench_output_open(const struct plan *plan, bool json);
listener bench_output_hear;

/* Prints the JSON, with whatever figures came before an error. */
void bench_output_close(const struct plan *plan);

#endif
