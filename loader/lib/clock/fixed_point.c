/* Turning rates into the page's fixed point: see fixed_point.h. */
#include "fixed_point.h"

#define TWO_32 0x1p32
#define TWO_64 0x1p64

gputime_scale scale_of_ratio(uint64_t numerator, uint64_t denominator) {
  __uint128_t scaled = (((__uint128_t)numerator << 64) + denominator - 1) / denominator;
  return (gputime_scale){(uint64_t)(scaled >> 64), (uint64_t)scaled};
}

gputime_scale scale_of(double ratio) {
  uint64_t whole = (uint64_t)ratio;
  return (gputime_scale){whole, (uint64_t)((ratio - (double)whole) * TWO_64)};
}

double ratio_of(gputime_scale scale) {
  return (double)scale.whole + (double)scale.fraction / TWO_64;
}

/* Near 1 GHz a rate of 32 bits is good to 3 parts in 10^10, and 2^63 ticks are 292 years. The range
 * has room for a host clock that chrony steers by a twelfth, and for the publisher's own steering
 * on top of that. */
bool is_narrow(gputime_scale ns_per_tick, uint64_t ticks) {
  return ratio_of(ns_per_tick) > 0.8 && ratio_of(ns_per_tick) < 1.11 && !(ticks >> 63);
}

/* Sets the numbers with which gputime_narrow_time() guesses the second. It counts coarse ticks from
 * a start that we choose here, and multiplies them by s_per_coarse to get whole seconds. The true
 * time is the start's, plus those seconds, plus three errors: up to 1 s lost in rounding down, up
 * to 0.3 s within the coarse tick, and up to 0.2 s either way that the rounded multiplier gathers
 * in 14 years. So choose a start that lies 0.2 s to 0.5 s into its second, and add that second plus
 * one to the guess. The guess is then right or one too high. */
static void prepare_narrow_time(gputime_line *line, uint64_t ticks) {
  uint64_t coarse = ticks >> GPUTIME_COARSE_SHIFT, start_ns;
  /* The start may fall a few seconds before time 0. Adding this keeps the arithmetic positive. */
  const uint64_t ahead_s = 8;
  do {
    uint64_t back_ticks = ticks - (--coarse << GPUTIME_COARSE_SHIFT);
    start_ns = gputime_line_ns(line, ticks) + ahead_s * GPUTIME_NS_PER_S -
               gputime_scale_apply(&line->ns_per_tick, back_ticks);
  } while (start_ns % GPUTIME_NS_PER_S < 200000000 || start_ns % GPUTIME_NS_PER_S > 500000000);

  double s_per_coarse =
      ratio_of(line->ns_per_tick) * (1 << GPUTIME_COARSE_SHIFT) / GPUTIME_NS_PER_S;
  line->coarse_bias = (uint32_t)-coarse;
  line->s_per_coarse = (uint32_t)(uint64_t)(s_per_coarse * TWO_32 + 0.5);
  line->bias_s = (uint32_t)(start_ns / GPUTIME_NS_PER_S - ahead_s + 1);
}

gputime_line line_through(uint64_t ticks, uint64_t ns, gputime_scale ns_per_tick) {
  gputime_line line = {.ns_per_tick = ns_per_tick, .origin_ticks = ticks - (1ULL << 63)};
  bool narrow = is_narrow(ns_per_tick, ticks);
  if (narrow) {
    uint64_t rate = (ns_per_tick.whole << 31) + (((ns_per_tick.fraction >> 32) + 1) >> 1);
    line = (gputime_line){.ns_per_tick = {rate >> 31, rate << 33}, .narrow_rate = (uint32_t)rate};
  }
  line.origin_ns = ns - gputime_line_ns(&line, ticks);
  if (narrow) prepare_narrow_time(&line, ticks);
  return line;
}

gputime_line line_shifted(gputime_line line, uint64_t ticks, uint64_t ns) {
  line.origin_ns += ns;
  if (line.narrow_rate) prepare_narrow_time(&line, ticks);
  return line;
}

uint64_t ticks_at(const gputime_line *line, uint64_t near_ticks, uint64_t ns) {
  gputime_scale ticks_per_ns = scale_of(1 / ratio_of(line->ns_per_tick));
  uint64_t ticks = near_ticks;
  for (int pass = 0; pass < 2; pass++) { /* The second pass mends the first one's rounding. */
    uint64_t ahead_ns = ns - gputime_line_ns(line, ticks);
    ticks += (int64_t)ahead_ns < 0 ? -gputime_scale_apply(&ticks_per_ns, -ahead_ns)
                                   : gputime_scale_apply(&ticks_per_ns, ahead_ns);
  }
  return ticks;
}
