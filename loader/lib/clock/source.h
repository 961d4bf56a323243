/* Where a clock gets its evidence. Tests supply a simulated one. */
#ifndef GPUTIME_SOURCE_H
#define GPUTIME_SOURCE_H

#include <time.h>

#include "lib/device.h"

#define BATCH_SAMPLES 128

/* The counter showed `ticks` at some moment between two readings of CLOCK_MONOTONIC. */
struct sample {
  uint64_t before_ns, after_ns, ticks, cycles;
};

struct batch {
  struct sample samples[BATCH_SAMPLES];
  int count;
  uint64_t step_ticks; /* 0 if the source did not measure it. */
  uint64_t skew_ticks;
  uint32_t cycle_bits, tick_read_cycles, cycle_read_cycles;
};

struct source {
  uint64_t reported_hz;
  /* Takes at least one sample, or fails; with GPUTIME_BUSY if the deadline came first. */
  bool (*collect)(struct source *source, uint64_t deadline_ns, struct batch *batch,
                  gputime_error *error);
  void (*close)(struct source *source);
  uint64_t (*host_ns)(clockid_t id);
  void (*sleep_ns)(uint64_t ns);
  struct device *device; /* The one that it probes, or NULL. */
};

struct source *sampler_source(gputime_sampler *sample, void *context, uint64_t reported_hz,
                              gputime_error *error);

/* Runs the probe kernels on `device`, which must outlive it. */
struct source *probe_source(struct device *device, gputime_error *error);

/* Takes over `source`, even if it fails. A null source has already filled in `error`. */
gputime_clock *clock_open(struct source *source, const gputime_options *options,
                          gputime_error *error);

struct source *clock_source(const gputime_clock *clock);

/* The clock of a device that the caller keeps, and launches nothing on during a sync. */
gputime_clock *clock_open_device(struct device *device, const gputime_options *options,
                                 gputime_error *error);

/* Lends the source's device, and holds off syncs until it is returned. */
struct device *clock_take_device(gputime_clock *clock);
void clock_return_device(gputime_clock *clock);

#endif
