/* A clock that follows, against simulated counters, readers on several SMs, and a host that stalls
 * at any point. The readers run the device's own code. */
#define GPUTIME_IMAGE
#include <gputime.h>

#include <stdlib.h>
#include <string.h>

#include "lib/clock/fixed_point.h"
#include "world.h"

#define SMS 4

static struct run {
  int number;
  gputime_clock *clock;
  _Alignas(16) gputime_live live;
  gputime_page pages[SMS];   /* As each SM's kernel was given it, at some time. */
  gputime_lease caches[SMS]; /* What each SM last loaded; only NVIDIA's use it. */
  uint64_t last_ns, last_real_ns, due_ns;

  double stalled_share, failed_share; /* Of the places where the host can stall, and of writes. */
  uint64_t stall_ns;
  struct {
    uint64_t *to, words[sizeof(gputime_page) / 8];
    size_t count;
  } late; /* A write that has failed, but has yet to land. */

  /* Nobody can know of an upset before the next sync, nor hear of it before their lease ends. */
  bool bound_is_excused, order_is_excused;
  int64_t worst_ns, worst_bound_ns;
  int reads, reads_without_lease, turns;
} run;

/* As gputime_glance_at() does on NVIDIA, with a cache that is refreshed only when a lease ends. */
static bool glance(int sm, int kind, uint64_t *ns) {
  gputime_quick quick = run.caches[sm].quick[kind];
  if (!run.pages[sm].monotonic.narrow_rate || world.hz != SECOND || run.order_is_excused ||
      !gputime_quick_holds(quick, world_ticks()))
    return run.caches[sm] = run.live.lease, false;
  *ns = kind == GPUTIME_QUICK_ERROR ? quick.rate
                                    : gputime_narrow_product(world_ticks(), quick.rate, quick.base);
  return true;
}

static void read_on(int sm) {
  const gputime_page *page = &run.pages[sm];
  uint64_t ns, real_ns, bound_ns;
  if (!glance(sm, GPUTIME_QUICK_MONOTONIC, &ns)) ns = gputime_page_now_ns(page);
  if (!glance(sm, GPUTIME_QUICK_ERROR, &bound_ns)) bound_ns = gputime_page_now_error_ns(page);
  if (!glance(sm, GPUTIME_QUICK_REALTIME, &real_ns))
    real_ns = gputime_page_moment(page, GPUTIME_QUICK_REALTIME).ns;
  run.reads++;
  run.reads_without_lease += (int64_t)(world_ticks() - run.live.lease.until_ticks) >= 0;

  if (run.order_is_excused) return;
  CHECK(ns >= run.last_ns && real_ns >= run.last_real_ns, "back by %ld and %ld ns in run %d",
        run.last_ns - ns, run.last_real_ns - real_ns, run.number);
  run.last_ns = ns, run.last_real_ns = real_ns;

  if (run.bound_is_excused) return;
  int64_t error_ns = labs((int64_t)(ns - world.ns));
  CHECK((uint64_t)error_ns <= bound_ns && real_ns - ns == world.realtime_offset_ns,
        "off by %ld ns, bound %lu, in run %d at %lu Hz, step %lu", error_ns, bound_ns, run.number,
        world.hz, world.step_ticks);
  if (error_ns > run.worst_ns) run.worst_ns = error_ns;
  if ((int64_t)bound_ns > run.worst_bound_ns) run.worst_bound_ns = (int64_t)bound_ns;

  double ticks =
      (double)(gputime_page_deadline_from(page, 0, 10 * SECOND).ticks - world.step_ticks);
  CHECK(ticks >= 10 * (double)world.hz * (1 + 1e-9 * (double)world.drift_ppb),
        "a deadline is early in run %d", run.number);
}

static void read_somewhere(void) {
  if (run.clock) read_on((int)(random_bits() % SMS));
}

/* Lets time pass, with reads at its start, within it and at its end. */
static void pass(uint64_t ns) {
  uint64_t end_ns = world.ns + ns;
  for (int i = 0; i < 3; i++) {
    read_somewhere();
    world.ns += (uint64_t)random_between(0, (double)(end_ns - world.ns));
  }
  world.ns = end_ns;
  read_somewhere();
}

static void maybe_stall(void) {
  if (run.clock && random_between(0, 1) < run.stalled_share)
    pass(random_size(1e3, (double)run.stall_ns));
}

/* Word by word, in any order. */
static void land(void) {
  size_t count = run.late.count, first = count ? random_bits() % count : 0;
  bool backwards = random_bits() % 2;
  for (size_t i = 0; i < count; i++) {
    size_t at = (first + (backwards ? count - i : i)) % count;
    run.late.to[at] = run.late.words[at];
    if (count <= 12 || i % 8 == 0) read_somewhere(), maybe_stall();
  }
  run.late.count = 0;
}

static bool write_words(struct source *source, void *to, const void *from, size_t size,
                        gputime_error *error) {
  (void)source;
  land();
  world.ns += 5 * US;
  maybe_stall();
  run.late.to = to, run.late.count = size / 8;
  memcpy(run.late.words, from, size);
  if (run.clock && random_between(0, 1) < run.failed_share) {
    if (random_bits() % 2) run.late.count = 0;
    return fail(error, GPUTIME_BUSY, "held up");
  }
  land();
  world.ns += 3 * US;
  maybe_stall();
  return true;
}

/* The world must have been set up. */
static void start(int number) {
  run = (struct run){number};
  memset(&run.live, 0x5a, sizeof run.live);
  gputime_cpu_machine.ticks = world_ticks;
  world.live = &run.live, world.write = write_words, world.meanwhile = maybe_stall;
  run.clock = world_open(world.hz, (gputime_options){0});
  run.due_ns = run.clock->due_ns;
  for (int sm = 0; sm < SMS; sm++) {
    gputime_get_page(run.clock, &run.pages[sm]);
    run.caches[sm] = run.live.lease;
  }
}

static void turn(void) {
  pass(gputime_saturating_sub(run.due_ns, world.ns) + 60 * US);
  maybe_stall();
  run.due_ns = clock_turn(run.clock);
  run.turns++;
  if (random_bits() % 4 == 0)
    gputime_get_page(run.clock, &run.pages[1 + random_bits() % (SMS - 1)]);
}

static void follow_for(uint64_t ns) {
  for (uint64_t end_ns = world.ns + ns; world.ns < end_ns;) turn();
}

static void calm_down(void) { run.stalled_share = run.failed_share = 0; }

static void expect_recovery(uint64_t within_ns) {
  calm_down();
  follow_for(within_ns);
  run.worst_ns = 0;
  follow_for(SECOND);
  CHECK(run.worst_ns < 1000 + 3 * (int64_t)gputime_page_length(&run.pages[0], 0).step_ns,
        "still %ld ns off in run %d", run.worst_ns, run.number);
}

static void finish(void) {
  gputime_clock *clock = run.clock;
  gputime_close(clock);
  for (int i = 0; i < 4; i++) pass(random_size(1e3, 1e15));
}

static void like_an_h100(void) {
  world_reset(SECOND);
  world.start_ticks = 1800000000 * SECOND;
  world.step_ticks = 32;
  world.drift_ppb = (int64_t)random_between(-20e3, 20e3);
  world.has_stamps = true;
  world.stamp_epoch_ticks = random_bits();
}

/* Each run has its own seed, and so can be repeated alone. */
static void like_anything(int number) {
  random_state = (uint64_t)number << 32;
  like_an_h100();
  if (number % 2) return;
  world.hz = random_size(1e3, 1e10);
  world.start_ticks = number % 4 ? random_bits() : -random_size(1, 5 * (double)world.hz);
  world.step_ticks = number % 5 < 2 ? random_size(1, fmax(1, (double)world.hz / 1e3)) : 1;
  world.drift_ppb = (int64_t)random_between(-200e3, 200e3);
  world.has_stamps = number % 3;
}

static void trouble_the_host(void) {
  run.stalled_share = random_between(0, 0.05);
  run.failed_share = random_between(0, 1) < 0.5 ? 0 : 0.1;
  run.stall_ns = random_size(1e4, 1e11);
}

CASE(a_full_gpu_that_warms_up_stays_within_1_us_and_says_5) {
  for (int number = 0; number < 10; number++) {
    like_an_h100();
    start(number);
    world.busy = true;
    follow_for(30 * MS);
    run.worst_bound_ns = run.reads = run.reads_without_lease = run.turns = 0;
    for (int s = 0; s < 180; s++) {
      follow_for(SECOND);
      world_set_drift(world.drift_ppb + (s / 30 % 2 ? 80 : -80));
    }
    assert_in_range(run.worst_ns, 0, 1000);
    assert_in_range(run.worst_bound_ns, 0, 5000);
    assert_in_range(run.turns, 0, 180 * 12);
    finish();
  }
}

CASE(no_stall_of_the_host_steps_time_back_or_makes_a_bound_false) {
  for (int number = 0; number < 600; number++) {
    like_anything(number);
    world.delay_ns = random_size(1e3, 1e6);
    world.delayed_share = random_between(0, 1) * random_between(0, 0.5);
    start(number);
    trouble_the_host();
    int64_t drift_ppb = world.drift_ppb;
    for (int i = 0; i < 80; i++) {
      turn();
      world_set_drift(drift_ppb + (int64_t)random_between(-900, 900));
      if (i % 16 == 0) world.busy = world.has_stamps && random_bits() % 2;
      if (i % 20 == 0) gputime_sync(run.clock, NULL);
    }
    finish();
  }
}

/* The first sync that begins after an upset sees it, and the lease that was running then ends. */
static void wait_until_it_is_known(void) {
  double failed_share = run.failed_share;
  run.failed_share = 0;
  for (int i = 0; i < 3; i++) turn();
  follow_for(250 * MS);
  run.failed_share = failed_share;
  run.bound_is_excused = false;
}

CASE(a_rate_that_changes_by_8_percent_bends_the_line) {
  for (int number = 0; number < 300; number++) {
    like_anything(number);
    start(number);
    trouble_the_host();
    run.stall_ns = random_size(1e4, 1e9);
    for (int change = 0; change < 2; change++) {
      for (int i = (int)(random_bits() % 30); i; i--) turn();
      pass(random_size(1, 1e8));
      run.bound_is_excused = true;
      world_set_drift(change ? 0 : number % 4 < 2 ? 83000000 : -77000000);
      wait_until_it_is_known();
      for (int i = 0; i < 20; i++) turn();
    }
    expect_recovery(30 * SECOND);
    finish();
  }
}

CASE(a_counter_that_restarts_or_leaps_is_found_again) {
  for (int number = 0; number < 300; number++) {
    like_anything(number);
    start(number);
    trouble_the_host();
    follow_for(random_size(1e6, 3e9));
    land();
    run.bound_is_excused = run.order_is_excused = true;
    uint64_t leap_ticks = (uint64_t)((double)world.hz * (double)random_size(200, 1e6));
    world.start_ticks += number % 3 ? -leap_ticks : leap_ticks;
    if (number % 3 && !run.clock->publisher.unconfirmed)
      for (int sm = 0; sm < SMS; sm++)
        CHECK(gputime_page_now_ns(&run.pages[sm]) == GPUTIME_UNKNOWN &&
                  gputime_page_now_error_ns(&run.pages[sm]) == GPUTIME_UNKNOWN,
              "a time was made up in run %d", number);
    calm_down();
    wait_until_it_is_known();
    for (int sm = 0; sm < SMS; sm++)
      gputime_get_page(run.clock, &run.pages[sm]), run.caches[sm] = run.live.lease;
    run.order_is_excused = false;
    run.last_ns = run.last_real_ns = 0;
    expect_recovery(3 * SECOND);
    finish();
  }
}

CASE(a_wild_sample_changes_nothing) {
  for (int number = 0; number < 200; number++) {
    like_anything(number);
    start(number);
    follow_for(SECOND);
    world.busy = world.has_stamps && number % 4 < 2;
    for (int i = 0; i < 10; i++) {
      world.wild_in = 1 + (int)(random_bits() % 8);
      while (world.wild_in) turn();
      for (int more = 0; more < 3; more++) turn();
    }
    expect_recovery(0);
    finish();
  }
}

CASE(a_step_that_grows_widens_the_bound) {
  for (int number = 0; number < 40; number++) {
    like_an_h100();
    world.has_stamps = number % 2;
    start(number);
    follow_for(SECOND);
    run.bound_is_excused = run.order_is_excused = true; /* The counter itself may step back. */
    world.step_ticks = 1024;
    pass(2 * US);
    run.order_is_excused = false;
    wait_until_it_is_known();
    follow_for(SECOND);
    assert_int_equal(gputime_page_length(&run.pages[0], 0).step_ns / 8, 1024 / 8);
    finish();
  }
}

CASE(realtime_follows_a_step_of_the_hosts_within_a_lease) {
  for (int number = 0; number < 40; number++) {
    like_anything(number);
    start(number);
    follow_for(SECOND);
    run.bound_is_excused = true;
    world.realtime_offset_ns += 37 * SECOND;
    follow_for(490 * MS);
    run.bound_is_excused = false;
    follow_for(SECOND);
    finish();
  }
}

CASE(a_gpu_that_cannot_be_synced_is_tried_ever_more_seldom) {
  like_an_h100();
  world.has_stamps = false;
  start(0);
  world.busy = true;
  follow_for(10 * SECOND);
  assert_in_range(run.turns, 1, 70);
  world.busy = false;
  expect_recovery(3 * SECOND); /* Each sync halves the error. */
  finish();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_full_gpu_that_warms_up_stays_within_1_us_and_says_5),
      cmocka_unit_test(no_stall_of_the_host_steps_time_back_or_makes_a_bound_false),
      cmocka_unit_test(a_rate_that_changes_by_8_percent_bends_the_line),
      cmocka_unit_test(a_counter_that_restarts_or_leaps_is_found_again),
      cmocka_unit_test(a_wild_sample_changes_nothing),
      cmocka_unit_test(a_step_that_grows_widens_the_bound),
      cmocka_unit_test(realtime_follows_a_step_of_the_hosts_within_a_lease),
      cmocka_unit_test(a_gpu_that_cannot_be_synced_is_tried_ever_more_seldom),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
