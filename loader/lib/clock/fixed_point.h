/* Turning rates into the page's fixed point. */
#ifndef GPUTIME_FIXED_POINT_H
#define GPUTIME_FIXED_POINT_H

#include <gputime/detail/narrow.h>

/* numerator / denominator, rounded up, so that a product which should be whole comes out whole. */
gputime_scale scale_of_ratio(uint64_t numerator, uint64_t denominator);

/* Between a scale and a double, which must be from 0 to below 2^64. */
gputime_scale scale_of(double ratio);

double ratio_of(gputime_scale scale);

/* Whether line_through() gives a narrow line, whose rate fits 32 bits: see
 * <gputime/detail/narrow.h>. */
bool is_narrow(gputime_scale ns_per_tick, uint64_t ticks);

/* The line that reads `ns` at `ticks`. It holds for 2^63 ticks either way, across any wrap. */
gputime_line line_through(uint64_t ticks, uint64_t ns, gputime_scale ns_per_tick);

/* The line that reads exactly `ns` more, for use from about `ticks` on. */
gputime_line line_shifted(gputime_line line, uint64_t ticks, uint64_t ns);

/* The first tick at which the line reads `ns` or later, give or take one. The line's rate must not
 * be 0. `near_ticks` is any tick within 2^63 of the answer. */
uint64_t ticks_at(const gputime_line *line, uint64_t near_ticks, uint64_t ns);

#endif
