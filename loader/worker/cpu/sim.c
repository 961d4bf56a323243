/* Derives the CPU target's two counters from the host's clock. */
#include "sim.h"

#include "lib/now.h"

struct sim sim = {
    .hz = SECOND, .reported_hz = SECOND, .step_ticks = 1, .cycle_hz = SECOND, .cycle_bits = 64};

static uint64_t count_at(uint64_t hz, int64_t drift_ppb) {
  uint64_t ns = clock_ns(CLOCK_MONOTONIC_RAW) - sim.start_ns;
  if (hz == SECOND && !drift_ppb) return ns;
  return (uint64_t)((__uint128_t)ns * hz * (SECOND + drift_ppb) / (SECOND * SECOND));
}

uint64_t sim_ticks(void) {
  uint64_t ticks = count_at(sim.hz, sim.drift_ppb);
  return sim.start_ticks + ticks - ticks % sim.step_ticks;
}

uint64_t sim_cycles(void) {
  return count_at(sim.cycle_hz, 0) & UINT64_MAX >> (64 - sim.cycle_bits);
}
