/* Where a clock gets its evidence, and how it reaches the device. Tests supply a simulated one. */
#ifndef GPUTIME_SOURCE_H
#define GPUTIME_SOURCE_H

#include <time.h>

#include <gputime/abi/live.h>

#include "lib/device.h"

#define BATCH_SAMPLES 128

/* The counter showed `ticks` at some moment between two readings of CLOCK_MONOTONIC. */
struct sample {
  uint64_t before_ns, after_ns, ticks, cycles;
};

/* The least that a counter was seen to advance by. */
struct step_seen {
  uint64_t ticks;
  bool certain; /* Otherwise there were so few advances that it may be several steps. */
};

struct batch {
  struct sample samples[BATCH_SAMPLES];
  int count;
  struct step_seen step; /* 0 ticks if the source did not measure it. */
  uint64_t skew_ticks;
  uint32_t cycle_bits, tick_read_cycles, cycle_read_cycles;
  bool unwatched; /* The launch took long and outlasted the kernel, as under a profiler. */
};

/* One thread uses a source at a time. */
struct source {
  uint64_t reported_hz;
  /* Takes at least one sample, or fails; with GPUTIME_BUSY if the deadline came first. */
  bool (*collect)(struct source *source, uint64_t deadline_ns, struct batch *batch,
                  gputime_error *error);
  void (*close)(struct source *source);
  uint64_t (*host_ns)(clockid_t id);
  void (*sleep_ns)(uint64_t ns);

  /* The rest may be null. This is for a source whose collect() needs room on a GPU. */
  bool (*stamp)(struct source *source, uint64_t deadline_ns, struct stamp *stamp,
                gputime_error *error);
  /* Copies to `live`, beside running kernels. The copy is complete if this succeeds; if not, it may
   * still be made, but before any later one. */
  bool (*write)(struct source *source, void *to, const void *from, size_t size,
                gputime_error *error);
  gputime_live *live; /* A device address. */
  bool simulated;     /* Its time is not real, so a test takes the turns that a thread would. */
};

static inline uint64_t source_now_ns(const struct source *source) {
  return source->host_ns(CLOCK_MONOTONIC);
}

struct source *sampler_source(gputime_sampler *sample, void *context, uint64_t reported_hz,
                              gputime_error *error);

/* Gives a sampler's source a live block. False if it is no sampler's, or has one. */
bool sampler_add_writer(struct source *source, gputime_live *live, gputime_writer *write);

/* Runs the probe kernels on `device`, which must outlive it. */
struct source *probe_source(struct device *device, gputime_error *error);

/* All that `device` offers, through handles of its own; with a live block if `follow`. Closing
 * frees that too, unless `live` has been set to null. */
struct source *device_source(struct device *device, bool follow, gputime_error *error);

#endif
