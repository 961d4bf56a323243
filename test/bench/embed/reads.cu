/* Clock reads by the loop method of ../clock.c, for nvcc and for NVRTC. */
#include <gputime.h>

#define MEASURE(name, call) MEASURE_AFTER(name, const int step = 1, call)
#define MEASURE_AFTER(name, setup, call)                                                         \
  extern "C" __global__ void name(gputime_page page, unsigned long long *out) {                  \
    setup;                                                                                       \
    gputime_deadline far = {gputime_fixed_frequency_clock() + (1ULL << 50)};                     \
    unsigned long long live = far.ticks, start = gputime_processor_clock();                      \
    _Pragma("unroll 1") for (int i = 0; i < 1000; i += step) live ^= (unsigned long long)(call); \
    unsigned long long cycles = gputime_processor_clock() - start;                               \
    if (live == 1 || gridDim.x == 1) *out = cycles;                                              \
  }

MEASURE(raw_read, gputime_fixed_frequency_clock())
MEASURE(now_ns, gputime_now_ns())
MEASURE(page_now_ns, gputime_page_now_ns(&page))
/* ptxas would unroll this loop despite the pragma, if it knew the step. */
MEASURE_AFTER(held_now_ns, gputime_page held = gputime_held_page();
              int step = blockDim.y, gputime_page_now_ns(&held))
MEASURE(error_ns, gputime_error_ns())
MEASURE(deadline_passed, gputime_deadline_passed(far))
MEASURE(deadline_left_ns, gputime_deadline_left_ns(far))
MEASURE(deadline_after, (gputime_deadline_after(&far, live >> 20), far.ticks))
MEASURE(duration_ns, gputime_duration_ns(live >> 20))
MEASURE(stopwatch, gputime_stopwatch_read(gputime_stopwatch_start()).ns)
