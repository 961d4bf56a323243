/* A simulated host and device, in which time passes only when we say so. */
#ifndef GPUTIME_WORLD_H
#define GPUTIME_WORLD_H

#include "check.h"

#include "lib/clock/source.h"
#include "lib/now.h"

static struct world {
  uint64_t ns, realtime_offset_ns; /* The host's clocks. */

  /* The counter was at `start_ticks` at `start_ns`. */
  uint64_t hz, start_ticks, start_ns, step_ticks;
  int64_t drift_ppb;

  /* Each leg of a sample takes the least latency, and now and then a delay as well. */
  uint64_t latency_ns, delay_ns;
  double delayed_share;
  bool busy;
} world;

static uint64_t world_ticks(void) {
  uint64_t ticks = (uint64_t)((__uint128_t)(world.ns - world.start_ns) * world.hz *
                              (SECOND + world.drift_ppb) / (SECOND * SECOND));
  return world.start_ticks + ticks - ticks % world.step_ticks;
}

static uint64_t world_clock_ns(clockid_t id) {
  return world.ns + (id == CLOCK_REALTIME ? world.realtime_offset_ns : 0);
}

static void world_sleep_ns(uint64_t ns) { world.ns += ns; }

static void world_travel(void) {
  world.ns += (uint64_t)((double)world.latency_ns * random_between(1, 1.3));
  if (random_between(0, 1) < world.delayed_share)
    world.ns += (uint64_t)random_between(0, (double)world.delay_ns);
}

static bool world_collect(struct source *source, uint64_t deadline_ns, struct batch *batch,
                          gputime_error *error) {
  (void)source;
  if (world.busy) return world.ns = deadline_ns, fail(error, GPUTIME_BUSY, "busy");
  do {
    struct sample *sample = &batch->samples[batch->count++];
    sample->before_ns = world.ns;
    world_travel();
    sample->ticks = world_ticks();
    world_travel();
    sample->after_ns = world.ns;
  } while (batch->count < BATCH_SAMPLES && world.ns < deadline_ns);
  return true;
}

static void world_close(struct source *source) { (void)source; }

/* A day after the host's start, in 2027, with a perfect counter and a bus like PCIe. */
static void world_reset(uint64_t hz) {
  world = (struct world){.ns = 86400 * SECOND,
                         .realtime_offset_ns = 1800000000 * SECOND,
                         .hz = hz,
                         .start_ns = 86400 * SECOND,
                         .step_ticks = 1,
                         .latency_ns = 600};
}

static gputime_clock *world_open(uint64_t reported_hz, gputime_options options) {
  static struct source source;
  source = (struct source){reported_hz, world_collect, world_close, world_clock_ns, world_sleep_ns};
  gputime_error error;
  gputime_clock *clock = clock_open(&source, &options, &error);
  CHECK(clock, "%s", error.message);
  return clock;
}

#endif
