/* The host memory through which the probe kernels (probe_kernels.c) and the host (probe.c) compare
 * their clocks. */
#ifndef GPUTIME_PROBE_H
#define GPUTIME_PROBE_H

#include <stdint.h>

#define PROBE_SAMPLES 128     /* Each takes one trip across the bus: about 0.17 ms in all. */
#define PROBE_BURST 128       /* Reads in quick succession, which show the counter's step. */
#define PROBE_SKEW_BLOCKS 512 /* Enough to reach every SM. */
#define PROBE_CHIPLETS 8

struct probe_log { // NOLINT(clang-analyzer-optin.performance.Padding)
  /* The host keeps this up to date while the probe runs. It has a cache line to itself. */
  _Alignas(128) uint64_t host_ns;

  /* Counter reads as they are taken; the host notes when each arrives. None is 0. */
  _Alignas(128) uint64_t ticks[PROBE_SAMPLES];

  /* The rest is read once the kernel has ended. */
  _Alignas(128) uint64_t before_ns[PROBE_SAMPLES]; /* host_ns as it was seen before each read. */
  uint64_t cycles[PROBE_SAMPLES];                  /* The cycle counter beside each read. */
  uint64_t burst_ticks[PROBE_BURST];               /* See PROBE_BURST. */
  uint64_t cycle_bits, tick_read_cycles, cycle_read_cycles; /* As in struct batch. */
  /* From each block of gputime_probe_skew(): the most that it saw another's counter ahead. */
  uint64_t skew_ticks[PROBE_SKEW_BLOCKS];
  struct {
    uint64_t pair; /* PROBE_CHIPLETS times the block's chiplet, plus the one that it watched. */
    int64_t ticks; /* The most that the first can be ahead; INT64_MAX if the other wrote nothing. */
  } lags[PROBE_SKEW_BLOCKS];
};

#endif
