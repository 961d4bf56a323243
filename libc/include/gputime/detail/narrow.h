/* A counter near 1 GHz and far from its wrap gets a narrow line: origin_ticks is 0, and the rate
 * has 32 bits. These give the same results as gputime_line_ns() and gputime_line_time() with 32-bit
 * multiplications, which is all that a GPU has. */
#ifndef GPUTIME_NARROW_H
#define GPUTIME_NARROW_H

#include <gputime/detail/line.h>

GPUTIME_PORTABLE uint64_t gputime_narrow_ns(const gputime_line *line, uint64_t ticks) {
  return gputime_narrow_product(ticks, line->narrow_rate, line->origin_ns);
}

/* Guesses the second from coarse ticks while it works out the low word of the nanoseconds. The host
 * biases the guess to be right or one too high for 14 years after a sync, so the remainder lies in
 * [-1 s, 1 s) and its sign settles both fields. Seconds are good until 2106. */
GPUTIME_PORTABLE gputime_time gputime_narrow_time(const gputime_line *line, uint64_t ticks) {
  uint32_t coarse = gputime_coarse(ticks) + line->coarse_bias;
  uint32_t guess_s = gputime_mulhi32(coarse, line->s_per_coarse) + line->bias_s;
  uint32_t ns = gputime_narrow_low(ticks, line->narrow_rate) + (uint32_t)line->origin_ns;

  uint32_t rest_ns = gputime_mad32(guess_s, 0U - GPUTIME_NS_PER_S, ns);
  uint32_t borrowed_ns = rest_ns + GPUTIME_NS_PER_S;
  gputime_time time = {guess_s + (uint32_t)((int32_t)rest_ns >> 31),
                       rest_ns < borrowed_ns ? rest_ns : borrowed_ns};
  return time;
}

#endif
