/* A simulated host and device, in which time passes only when we say so. */
#ifndef GPUTIME_WORLD_H
#define GPUTIME_WORLD_H

#include "check.h"

#include "lib/clock/state.h"
#include "lib/now.h"

static struct world {
  uint64_t ns, realtime_offset_ns; /* The host's clocks. */
  double steering;                 /* How much faster than CLOCK_MONOTONIC_RAW they run. */

  /* The counter was `phase` / 10^18 beyond `start_ticks` at `start_ns`. */
  __uint128_t phase;
  uint64_t hz, start_ticks, start_ns, step_ticks;
  int64_t drift_ppb;

  /* Each leg of a sample takes the least latency, and now and then a delay as well. */
  uint64_t latency_ns, delay_ns;
  double delayed_share;
  bool busy;       /* The probe finds no room. */
  bool unwatched;  /* A profiler takes a second over each batch. */
  int wild_in;     /* Counts down the samples to one that is wild. */
  bool has_stamps; /* They have an epoch of their own, and longer legs. */
  uint64_t stamp_epoch_ticks;

  /* For a clock that follows. */
  gputime_live *live;
  bool (*write)(struct source *source, void *to, const void *from, size_t size,
                gputime_error *error);
  void (*meanwhile)(void); /* Called wherever the host could be held up. */
} world;

static __uint128_t world_phase(void) {
  return world.phase +
         (__uint128_t)(world.ns - world.start_ns) * world.hz * (SECOND + world.drift_ppb);
}

static uint64_t world_ticks(void) {
  uint64_t ticks = (uint64_t)(world_phase() / (SECOND * SECOND));
  return world.start_ticks + ticks - ticks % world.step_ticks;
}

/* From now on the counter runs at another rate. */
static inline void world_set_drift(int64_t drift_ppb) {
  world.phase = world_phase();
  world.start_ns = world.ns;
  world.drift_ppb = drift_ppb;
}

static uint64_t world_clock_ns(clockid_t id) {
  if (id == CLOCK_MONOTONIC_RAW) return (uint64_t)((double)world.ns / (1 + world.steering));
  return world.ns + (id == CLOCK_REALTIME ? world.realtime_offset_ns : 0);
}

static void world_sleep_ns(uint64_t ns) { world.ns += ns; }

static void world_travel(void) {
  world.ns += (uint64_t)((double)world.latency_ns * random_between(1, 1.3));
  if (random_between(0, 1) < world.delayed_share)
    world.ns += (uint64_t)random_between(0, (double)world.delay_ns);
  if (world.meanwhile) world.meanwhile();
}

static uint64_t world_sample(void) {
  bool wild = world.wild_in == 1;
  if (world.wild_in) world.wild_in--;
  uint64_t off_ticks =
      world.step_ticks + random_size(1e-8 * (double)(world.latency_ns * world.hz) + 1, 1e18);
  return world_ticks() + (!wild ? 0 : random_bits() % 2 ? off_ticks : -off_ticks);
}

static bool world_stamp(struct source *source, uint64_t deadline_ns, struct stamp *stamp,
                        gputime_error *error) {
  (void)source, (void)deadline_ns, (void)error;
  *stamp = (struct stamp){.before_ns = world.ns};
  world.ns += 4 * US;
  world_travel();
  stamp->ticks = world_sample() + world.stamp_epoch_ticks;
  world.ns += 2 * US;
  world_travel();
  stamp->after_ns = world.ns;
  return true;
}

static bool world_collect(struct source *source, uint64_t deadline_ns, struct batch *batch,
                          gputime_error *error) {
  (void)source;
  if (world.busy) return world.ns = deadline_ns, fail(error, GPUTIME_BUSY, "busy");
  do {
    struct sample *sample = &batch->samples[batch->count++];
    sample->before_ns = world.ns;
    world_travel();
    sample->ticks = world.wild_in ? world_sample() : world_ticks();
    world_travel();
    sample->after_ns = world.ns;
  } while (batch->count < BATCH_SAMPLES && world.ns < deadline_ns);
  if (!(batch->unwatched = world.unwatched)) return true;
  world.ns += SECOND;
  for (int i = 0; i < batch->count; i++) batch->samples[i].after_ns = world.ns;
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
  source = (struct source){reported_hz,    world_collect,  world_close,
                           world_clock_ns, world_sleep_ns, world.has_stamps ? world_stamp : NULL,
                           world.write,    world.live,     true};
  gputime_error error;
  gputime_clock *clock = clock_open(&source, &options, &error);
  CHECK(clock, "%s", error.message);
  return clock;
}

#endif
