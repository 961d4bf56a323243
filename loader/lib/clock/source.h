/* A source: where a clock gets its readings of the counter and of the host's clocks, and how it
 * writes to the device. Tests supply a simulated one. */
#ifndef GPUTIME_SOURCE_H
#define GPUTIME_SOURCE_H

#include <time.h>

#include <gputime/abi/live.h>

#include "lib/device.h"

#define BATCH_SAMPLES 128

/* The counter showed `ticks`, and the cycle counter `cycles`, at some moment between two readings
 * of CLOCK_MONOTONIC. */
struct sample {
  uint64_t before_ns, after_ns, ticks, cycles;
};

/* The least that a counter was seen to advance by. */
struct step_seen {
  uint64_t ticks;
  bool certain; /* If not, it advanced so seldom that `ticks` may be several steps. */
};

/* Samples that were taken in quick succession, oldest first. */
struct batch {
  struct sample samples[BATCH_SAMPLES];
  int count;
  struct step_seen step; /* 0 ticks if the source did not measure it. */
  /* The most that one SM's counter was ahead of another's; 0 if not measured. */
  uint64_t skew_ticks;
  /* The cycle counter's width, and the cycles that a read of each counter takes; 0 if unknown. */
  uint32_t cycle_bits, tick_read_cycles, cycle_read_cycles;
  /* The probe had ended before its slow launch returned, as under a profiler. So the host could not
   * time its reads. */
  bool unwatched;
};

/* One thread uses a source at a time. */
struct source {
  uint64_t reported_hz; /* The counter's rate according to the driver, or 0. */
  /* Fills a zeroed batch with at least one sample. It fails with GPUTIME_BUSY if `deadline_ns`, on
   * CLOCK_MONOTONIC, comes first. */
  bool (*collect)(struct source *source, uint64_t deadline_ns, struct batch *batch,
                  gputime_error *error);
  void (*close)(struct source *source);
  /* The host's clocks and its sleep, which a test replaces. */
  uint64_t (*host_ns)(clockid_t id);
  void (*sleep_ns)(uint64_t ns);

  /* The rest may be null. This one has the hardware note the time (see tie.h), and is for a source
   * whose collect() needs room on a GPU. */
  bool (*stamp)(struct source *source, uint64_t deadline_ns, struct stamp *stamp,
                gputime_error *error);
  /* Copies to a part of `live`, beside running kernels. If this succeeds, the copy is complete. If
   * not, it may still arrive, but never after a later one. */
  bool (*write)(struct source *source, void *to, const void *from, size_t size,
                gputime_error *error);
  gputime_live *live; /* The device address of the live block. */
  /* Its time is not real, so the clock starts no thread and a test takes its turns. */
  bool simulated;
};

static inline uint64_t source_now_ns(const struct source *source) {
  return source->host_ns(CLOCK_MONOTONIC);
}

/* Reads the counter by calling `sample` with `context`. Like the other two, it gives NULL on
 * failure. */
struct source *sampler_source(gputime_sampler *sample, void *context, uint64_t reported_hz,
                              gputime_error *error);

/* Gives a sampler's source a live block. Returns false if it is another kind, or already has
 * one. */
bool sampler_add_writer(struct source *source, gputime_live *live, gputime_writer *write);

/* Runs the probe kernels on `device`, which must outlive it. */
struct source *probe_source(struct device *device, gputime_error *error);

/* Uses all that `device` offers, through handles of its own. If `follow`, it has a live block,
 * which closing frees unless `live` has been set to null. */
struct source *device_source(struct device *device, bool follow, gputime_error *error);

#endif
