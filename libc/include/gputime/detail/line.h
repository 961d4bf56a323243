/* A clock is a straight line from counter ticks to nanoseconds. */
#ifndef GPUTIME_LINE_H
#define GPUTIME_LINE_H

#include <gputime/detail/scale.h>

typedef struct gputime_line {
  /* ns = origin_ns + (ticks - origin_ticks) * ns_per_tick, all modulo 2^64. */
  gputime_scale ns_per_tick;
  uint64_t origin_ns, origin_ticks;

  /* The rest is set only in a narrow line, whose rate fits 32 bits: see narrow.h. In this order the
   * fields take the fewest registers. */
  uint32_t narrow_rate; /* ns_per_tick * 2^31 */
  /* For a guess at the second: (coarse ticks + coarse_bias) * s_per_coarse / 2^32 + bias_s. */
  uint32_t s_per_coarse, coarse_bias, bias_s;
} gputime_line;

/* Whole seconds, and the nanoseconds beyond them: 0 to 999,999,999. */
typedef struct gputime_time {
  int64_t s;
  uint32_t ns;
} gputime_time;

/* What the clock reads when the counter reads `ticks`. */
GPUTIME_PORTABLE uint64_t gputime_line_ns(const gputime_line *line, uint64_t ticks) {
  return line->origin_ns + gputime_scale_apply(&line->ns_per_tick, ticks - line->origin_ticks);
}

/* The same, in seconds and nanoseconds. */
GPUTIME_PORTABLE gputime_time gputime_line_time(const gputime_line *line, uint64_t ticks) {
  uint64_t ns = gputime_line_ns(line, ticks);
  gputime_time time = {(int64_t)(ns / GPUTIME_NS_PER_S), (uint32_t)(ns % GPUTIME_NS_PER_S)};
  return time;
}

#endif
