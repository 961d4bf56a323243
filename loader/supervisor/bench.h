/* The benchmark runner. */
#ifndef GPUTIME_RUN_BENCH_H
#define GPUTIME_RUN_BENCH_H

#include "runner.h"

/* Lists or runs the images' tests, which must be benchmarks. Returns the exit status. */
int run_benchmarks(const images *images, const struct test_settings *settings, bool json);

#endif
