/* Device code: the kernels with which the host watches a device's counters. */
#include <gputime/abi/page.h>
#include <gputime/thread.h>

#include "probe.h"

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void measure_read_costs(volatile struct probe_log *log) {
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
  log->burst_ticks[0] = sum; /* Keeps the read from being dropped. */
  log->cycle_bits = gputime_processor_clock_bits();
  log->cycle_read_cycles = alone;
  log->tick_read_cycles = around - least(alone, around);
}

/* One thread. Each read follows a time from the host, and precedes the host's seeing it. */
GPUTIME_KERNEL void gputime_probe(volatile struct probe_log *log) {
  for (int i = 0; i < PROBE_SAMPLES;) {
    uint64_t before_ns = gputime_arch_acquire(&log->host_ns);
    if (!before_ns) continue; /* Never so; but the branch holds the read until the load is back. */
    uint64_t ticks = gputime_fixed_frequency_clock(), cycles = gputime_processor_clock();
    log->ticks[i] = ticks;
    log->before_ns[i] = before_ns;
    log->cycles[i] = cycles;
    i += ticks != 0;
  }
  measure_read_costs(log);
  for (int i = 0; i < PROBE_BURST; i++) log->burst_ticks[i] = gputime_fixed_frequency_clock();
}

/* One thread in each block. A stamp that comes from another block's future shows skew. */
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
}

/* Waits until a new page's line has caught up with the old page's, so that no later kernel reads an
 * earlier time. */
static void hold(const volatile gputime_page *page, gputime_line line) {
  gputime_line old = page->monotonic;
  uint64_t reached_ns = gputime_line_ns(&old, gputime_fixed_frequency_clock()), behind_ns;
  if (reached_ns == GPUTIME_UNKNOWN || line.origin_ns == GPUTIME_UNKNOWN) return;
  do behind_ns = reached_ns - gputime_line_ns(&line, gputime_fixed_frequency_clock());
  while (behind_ns && behind_ns < LONGEST_HOLD_NS);
}

/* One thread, ahead of a copy to `page`. The other arguments are the start of the new line. */
GPUTIME_KERNEL void gputime_probe_hold(const gputime_page *page, uint64_t whole, uint64_t fraction,
                                       uint64_t origin_ns, uint64_t origin_ticks) {
  hold(page, (gputime_line){{whole, fraction}, origin_ns, origin_ticks});
}

/* One thread, for a queue that has no copies of its own. */
GPUTIME_KERNEL void gputime_probe_attach(gputime_page *page, const gputime_page *from) {
  hold(page, from->monotonic);
  for (size_t i = 0; i < sizeof *page / sizeof(uint64_t); i++)
    ((volatile uint64_t *)page)[i] = ((const uint64_t *)from)[i];
}
