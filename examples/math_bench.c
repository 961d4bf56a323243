/* gputime bench math_bench.c */
#include <gputime/test.h>

/* Each step needs the last, so this is a latency. */
BENCH(Float, MultiplyAdd) {
  float x = BENCH_HIDE(1.0F), factor = BENCH_HIDE(0.5F);
  BENCH_LOOP x = x * factor + factor;
  BENCH_KEEP(x);
}

BENCH(Integer, Divide) {
  BENCH_LOOP BENCH_KEEP(BENCH_HIDE(0x123456789abcdefULL) / BENCH_HIDE(1000000007ULL));
}

BENCH(Clock, Now) { BENCH_LOOP BENCH_KEEP(gputime_now_ns()); }

/* An iteration is one call in each of the threads. That is too short to be a launch of its own. */
BENCH(Clock, NowInAGrid, .blocks = 132, .threads = 64, .in_kernel = true) {
  BENCH_LOOP BENCH_KEEP(gputime_now_ns());
}
