/* Device code: the kernels with which the host watches a device's counters. */
#include <gputime/abi/page.h>
#include <gputime/thread.h>

#include "probe.h"

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* Stores a word without waiting. On AMD GPUs, a volatile store would wait for its trip across the
 * bus. */
// NOLINTNEXTLINE(readability-non-const-parameter): the built-in writes through it.
static void post(uint64_t *at, uint64_t value) { __atomic_store_n(at, value, __ATOMIC_RELAXED); }

static void measure_read_costs(struct probe_log *log) {
  uint64_t mask = GPUTIME_UNKNOWN >> (64 - gputime_processor_clock_bits());
  uint64_t alone = mask, around = mask, sum = 0;
#pragma nounroll
  for (int i = 0; i < 16; i++) {
    uint64_t first = gputime_processor_clock(), second = gputime_processor_clock();
    uint64_t ticks = gputime_fixed_frequency_clock(), third = gputime_processor_clock();
    alone = least(alone, (second - first) & mask);
    around = least(around, (third - second) & mask);
    sum += ticks;
  }
  post(&log->burst_ticks[0], sum); /* Keeps the read from being dropped. */
  log->cycle_bits = gputime_processor_clock_bits();
  log->cycle_read_cycles = alone;
  log->tick_read_cycles = around - least(alone, around);
}

/* Runs on one thread. Each counter read comes after the host time that was just loaded, and before
 * the host sees the read. So it lies between two known host times. */
GPUTIME_KERNEL void gputime_probe(struct probe_log *log) {
  for (int i = 0; i < PROBE_SAMPLES;) {
    uint64_t before_ns = gputime_arch_acquire(&log->host_ns);
    /* It is never 0, but the branch keeps the counter read from starting before the load is
     * done. */
    if (!before_ns) continue;
    uint64_t ticks = gputime_fixed_frequency_clock(), cycles = gputime_processor_clock();
    post(&log->ticks[i], ticks);
    log->before_ns[i] = before_ns;
    log->cycles[i] = cycles;
    i += ticks != 0;
  }
  measure_read_costs(log);
  for (int i = 0; i < PROBE_BURST; i++) log->burst_ticks[i] = gputime_fixed_frequency_clock();
}

/* Each chiplet of an MI300 has a counter of its own. They differ by less than a trip through
 * memory, so gputime_probe_skew()'s own test cannot see it. This gives an upper bound instead: our
 * counter is ahead of another's by at most the apparent age of the last value that it stored. */
static void measure_chiplet_lags(volatile struct probe_log *log) {
  static uint64_t latest_ticks[PROBE_CHIPLETS];
  uint32_t own = gputime_arch_sm() / 256 % PROBE_CHIPLETS;
  uint32_t other = (uint32_t)gputime_thread_index() / PROBE_CHIPLETS % PROBE_CHIPLETS;
  int64_t lag_ticks = INT64_MAX;
  for (int i = 0; i < 16; i++) {
    post(&latest_ticks[own], gputime_fixed_frequency_clock());
    uint64_t seen_ticks = gputime_arch_acquire(&latest_ticks[other]);
    if (!seen_ticks || other == own) continue;
    int64_t age_ticks = (int64_t)(gputime_fixed_frequency_clock() - seen_ticks);
    if (age_ticks < lag_ticks) lag_ticks = age_ticks;
  }
  log->lags[gputime_thread_index()].pair = own * PROBE_CHIPLETS + other;
  log->lags[gputime_thread_index()].ticks = lag_ticks;
}

/* Runs on one thread in each block. If a block loads a value that another stored, and its own
 * counter has not yet reached that, the two counters differ by at least that much. */
GPUTIME_KERNEL void gputime_probe_skew(volatile struct probe_log *log) {
  static volatile uint64_t latest_ticks;
  int64_t skew_ticks = 0;
  for (int i = 0; i < 16; i++) {
    uint64_t seen_ticks = latest_ticks;
    if (seen_ticks) {
      int64_t ahead_ticks = (int64_t)(seen_ticks - gputime_fixed_frequency_clock());
      if (ahead_ticks > skew_ticks) skew_ticks = ahead_ticks;
    }
    latest_ticks = gputime_fixed_frequency_clock();
  }
  log->skew_ticks[gputime_thread_index()] = (uint64_t)skew_ticks;
  measure_chiplet_lags(log);
}
