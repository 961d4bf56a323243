/* Measuring benchmarks. */
#include <math.h>

#include "events.h"
#include "jobs.h"
#include "lib/now.h"
#include "worker.h"

/* A sample is one launch. It lasts this long, this many steps of the steady counter, and this many
 * times as long as its grid takes to start, which is then about 5% of it. */
#define SAMPLE_NS MS
#define SAMPLE_STEPS 100
#define SAMPLE_STARTS 20

#define WARM_UP_NS (30 * MS)
#define SAMPLING_NS SECOND /* Long samples, or those with a long set-up, are fewer. */
#define FEWEST_SAMPLES 5
#define MOST_ROUNDS (1U << 30)

/* A loop of `unroll` 0 is the empty one. */
struct loop {
  uint32_t rounds, unroll;
};

struct sample {
  double ns, cycles;
};

struct trial {
  struct program *program;
  const char *kernel;
  gputime_shape shape;
  uint64_t threads, record;
  struct result result;
  bool stopped;
};

static void stop(struct trial *trial, const char *cause) {
  send_failure("%s", cause);
  trial->result.failures++;
  trial->stopped = true;
}

/* Once the trial has stopped, every sample is endless, which ends each search below. */
static struct sample take(struct trial *trial, struct loop loop) {
  const struct sample endless = {INFINITY, NAN};
  if (trial->stopped) return endless;
  gputime_error error;
  gputime_bench_record record;
  struct launch launch = {.shape = trial->shape,
                          .arguments = {trial->record, loop.rounds, loop.unroll, 0}};
  if (!run_grid(trial->program, trial->kernel, launch, &trial->result, &(gputime_test_record){0},
                &error))
    return stop(trial, error.message), endless;
  if ((trial->stopped = trial->result.failures || trial->result.skips)) return endless;
  module_fetch(&trial->program->module, &record, trial->record, sizeof record);
  if (record.strayed || !trial->result.finished)
    return stop(trial, "Each thread of a benchmark must run one BENCH_LOOP to its end"), endless;

  /* The cycles of a grid are its time, at the speed that its first thread saw. Its empty loop is
   * that thread's alone, as the time to start all blocks is no part of a loop. */
  gputime_elapsed first = record.first;
  double cycles = first.cycles == GPUTIME_UNKNOWN ? NAN : (double)first.cycles;
  if (trial->threads == 1 || !loop.unroll) return (struct sample){(double)first.ns, cycles};
  double ns = (double)trial->result.elapsed.ns;
  return (struct sample){ns, first.ns ? cycles * ns / (double)first.ns : cycles};
}

/* From the first warp's start to the last one's, with nothing to do. The least of a few. */
static double grid_start_ns(struct trial *trial) {
  if (trial->threads == 1) return 0;
  double least = INFINITY;
  for (int i = 0; i < FEWEST_SAMPLES; i++) {
    take(trial, (struct loop){1, 0});
    least = fmin(least, (double)trial->result.elapsed.ns);
  }
  return least;
}

/* Doubles the rounds until a sample is long enough twice running, as one may have been held up.
 * Returns its length. */
static double lengthen(struct trial *trial, struct loop *loop, double enough_ns) {
  for (;; loop->rounds *= 2) {
    double ns = take(trial, *loop).ns;
    if (ns >= enough_ns) ns = fmin(ns, take(trial, *loop).ns);
    if (ns >= enough_ns || loop->rounds == MOST_ROUNDS) return ns;
  }
}

static uint64_t iterations_of(struct loop loop) { return (uint64_t)loop.rounds * loop.unroll; }

/* Part of a loop's own work may run while its body waits, so to subtract the empty loop is to
 * subtract too much. Unrolling makes that error small, but a long body may outgrow the cache. */
static struct loop choose_loop(struct trial *trial, double enough_ns) {
  struct loop rolled = {1, 1};
  double rolled_ns = lengthen(trial, &rolled, enough_ns);
  struct loop unrolled = {rolled.rounds / GPUTIME_BENCH_UNROLL, GPUTIME_BENCH_UNROLL};
  if (!unrolled.rounds) return rolled;
  double ns = lengthen(trial, &unrolled, enough_ns);
  return ns / (double)iterations_of(unrolled) > rolled_ns / rolled.rounds ? rolled : unrolled;
}

/* The least of a few, as a disturbed one would make the benchmark look too fast. */
static struct sample empty_loop(struct trial *trial, uint32_t rounds) {
  struct sample least = {NAN, NAN};
  for (int i = 0; i < FEWEST_SAMPLES; i++) {
    struct sample sample = take(trial, (struct loop){rounds, 0});
    least = (struct sample){fmin(least.ns, sample.ns), fmin(least.cycles, sample.cycles)};
  }
  return least;
}

/* Keeps a NaN. */
static double excess(double value, double base) { return value < base ? 0 : value - base; }

/* Sends EVENT_MEASURED, unless the benchmark fails or is skipped. */
static struct result measure(struct program *program, const char *kernel, gputime_shape shape) {
  uint64_t step_ns = gputime_page_step_ns(&program->module.runtime->page);
  if (step_ns == GPUTIME_UNKNOWN)
    worker_end(EVENT_ERROR, 0, "--calibrate off: the driver gives no clock rate; drop the flag");
  struct trial trial = {program, kernel, shape,
                        gputime_volume(shape.blocks) * gputime_volume(shape.threads),
                        module_allocate(&program->module, NULL, sizeof(gputime_bench_record))};

  double enough_ns = fmax(SAMPLE_NS, SAMPLE_STEPS * (double)step_ns);
  struct loop loop = choose_loop(&trial, fmax(enough_ns, SAMPLE_STARTS * grid_start_ns(&trial)));
  for (uint64_t end_ns = now_ns() + WARM_UP_NS; !trial.stopped && now_ns() < end_ns;)
    take(&trial, loop);
  struct sample empty = empty_loop(&trial, loop.rounds);

  struct measurement measured = {iterations_of(loop), trial.threads};
  uint64_t end_ns = now_ns() + SAMPLING_NS;
  while (measured.samples < (now_ns() < end_ns ? MOST_SAMPLES : FEWEST_SAMPLES)) {
    size_t i = measured.samples++;
    struct sample sample = take(&trial, loop);
    measured.ns[i] = excess(sample.ns, empty.ns) / (double)measured.iterations;
    measured.cycles[i] = excess(sample.cycles, empty.cycles) / (double)measured.iterations;
  }
  if (!trial.stopped)
    event_send((struct event){.kind = EVENT_MEASURED}, &measured, sizeof measured);
  return trial.result;
}

void work_on_benchmarks(const struct assignment *assignment, struct channel channel) {
  work_on_jobs(assignment, channel, measure);
}
