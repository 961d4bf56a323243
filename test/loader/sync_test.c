/* Calibration and sync, against simulated counters. */
#include <stdlib.h>

#include <gputime/binding.h>

#include "world.h"

static const gputime_options DEFAULTS;

static gputime_page page_of(gputime_clock *clock) {
  gputime_page page;
  gputime_get_page(clock, &page);
  return page;
}

static gputime_info info_of(gputime_clock *clock) {
  gputime_info info;
  gputime_get_info(clock, &info);
  return info;
}

/* Reads the time as a device would, and checks both clocks against the bound. */
static uint64_t read_checked(const gputime_page *page) {
  uint64_t ticks = world_ticks(), ns = gputime_line_ns(&page->monotonic, ticks);
  int64_t bound_ns = (int64_t)gputime_page_error_ns(page, ticks),
          error_ns = (int64_t)(ns - world.ns);
  int64_t real_error_ns =
      (int64_t)(gputime_line_ns(&page->realtime, ticks) - world_clock_ns(CLOCK_REALTIME));
  CHECK(labs(error_ns) <= bound_ns && labs(real_error_ns) <= bound_ns,
        "off by %ld and %ld ns, bound %ld, at %lu Hz, step %lu, drift %ld ppb", error_ns,
        real_error_ns, bound_ns, world.hz, world.step_ticks, world.drift_ppb);
  return ns;
}

CASE(any_counter_stays_in_bounds_and_never_steps_back) {
  for (int run = 0; run < 3000; run++) {
    world_reset(run % 3 ? random_size(1e3, 1e10) : SECOND);
    world.start_ticks = run % 2 ? random_bits() : -random_size(1, 100 * (double)world.hz);
    world.step_ticks = run % 5 < 2 ? random_size(1, fmax(1, (double)world.hz / 1e3)) : 1;
    world.drift_ppb = (int64_t)random_between(-200e3, 200e3);
    world.latency_ns = random_size(20, 5000);
    world.delay_ns = random_size(1e3, 1e6);
    world.delayed_share = random_between(0, 1) * random_between(0, 1);
    /* The driver is right, or silent, or wrong by anything from 100 ppm to 10%. */
    double wrong = 1 + (run % 2 ? 1e-6 : -1e-6) * (double)random_size(100, 1e5);
    gputime_clock *clock = world_open(run % 7 > 2 ? world.hz
                                      : run % 7   ? (uint64_t)((double)world.hz * wrong)
                                                  : 0,
                                      DEFAULTS);

    uint64_t last_ns = 0, last_raw_ns = 0;
    for (int sync = 0; sync < 12; sync++) {
      gputime_page page = page_of(clock);
      for (int read = 0; read < 4; read++) {
        uint64_t ns = read_checked(&page), raw_ns = gputime_line_ns(&page.raw, world_ticks());
        CHECK(ns >= last_ns && raw_ns >= last_raw_ns, "back by %lu ns in run %d", last_ns - ns,
              run);
        last_ns = ns, last_raw_ns = raw_ns;
        if (read < 3) world.ns += random_size(1, 100e9);
      }
      if (sync % 4 == 3)
        world.realtime_offset_ns += (uint64_t)(int64_t)random_between(-3600e9, 3600e9);
      assert_true(gputime_sync(clock, NULL));
    }
    gputime_close(clock);
  }
}

CASE(the_epoch_makes_no_difference) {
  for (int hours = -1; hours <= 1; hours++) {
    world_reset(SECOND);
    world.start_ticks = world.ns + hours * 3600 * SECOND;
    gputime_clock *clock = world_open(SECOND, DEFAULTS);
    assert_in_range(gputime_ticks_to_host_ns(clock, world_ticks()), world.ns - 100, world.ns + 100);
    assert_in_range(gputime_host_ns_to_ticks(clock, world.ns - MS), world_ticks() - MS - 100,
                    world_ticks() - MS + 100);
    gputime_close(clock);
  }
}

/* An hour, which fills the clock's memory many times. One counter's rate jumps every ten minutes.
 * The other's slides by 2.4 ppm each minute, as an H100's does while it heats and cools. */
CASE(old_ticks_convert_as_they_did_when_new) {
  enum { SYNCS = 18000, EVERY = 90 };
  for (uint64_t hz = 25000000; hz <= SECOND; hz *= 40) {
    world_reset(hz);
    world.start_ticks = hz == SECOND ? 0 : -1000 * hz;
    gputime_clock *clock = world_open(hz, DEFAULTS);
    uint64_t ticks[SYNCS / EVERY], true_ns[SYNCS / EVERY], ns[SYNCS / EVERY];
    for (int sync = 0; sync < SYNCS; sync++) {
      if (hz == SECOND)
        world_set_drift(world.drift_ppb + (sync / 300 % 2 ? 8 : -8));
      else if (sync % 3000 == 0)
        world_set_drift((int64_t)random_between(-10e3, 10e3));
      world.ns += 100 * MS;
      if (sync % EVERY == 0) ticks[sync / EVERY] = world_ticks(), true_ns[sync / EVERY] = world.ns;
      world.ns += 100 * MS;
      assert_true(gputime_sync(clock, NULL));
    }
    assert_true(gputime_convert_ticks(clock, ticks, ns, SYNCS / EVERY, NULL));
    for (int i = 0; i < SYNCS / EVERY; i++) {
      assert_in_range(ns[i], true_ns[i] - 2 * US, true_ns[i] + 2 * US);
      assert_int_equal(gputime_ticks_to_host_ns(clock, ticks[i]), ns[i]);
      assert_in_range(gputime_host_ns_to_ticks(clock, ns[i]) - ticks[i] + 2, 0, 4);
    }

    /* After a reset, the same ticks stand for new times. */
    world.start_ticks -= 3000 * hz;
    assert_true(gputime_sync(clock, NULL));
    uint64_t reset_ticks = world_ticks(), reset_ns = world.ns;
    for (int sync = 0; sync < 50; sync++) world.ns += 200 * MS, gputime_sync(clock, NULL);
    assert_in_range(gputime_ticks_to_host_ns(clock, reset_ticks), reset_ns - 2 * US,
                    reset_ns + 2 * US);
    gputime_close(clock);
  }
}

/* A device on which zeroing is queued until a wait, as on NVIDIA. */
static struct {
  char memory[8];
  bool is_queued;
} lazy;

static struct device *lazy_share(struct device *device, gputime_error *error) {
  return (void)error, device;
}

static void *lazy_allocate(struct device *device, size_t size, bool shared, gputime_error *error) {
  (void)device, (void)size, (void)shared, (void)error;
  lazy.is_queued = true;
  return lazy.memory;
}

static bool lazy_wait(struct device *device, uint64_t timeout_ns, gputime_error *error) {
  (void)device, (void)timeout_ns, (void)error;
  lazy.is_queued = false;
  return true;
}

static void lazy_close(struct device *device) { (void)device; }

CASE(a_bindings_memory_is_zeroed_before_it_is_given) {
  world_reset(SECOND);
  gputime_clock *clock = world_open(SECOND, DEFAULTS);
  struct backend backend = {
      .share = lazy_share, .close = lazy_close, .allocate = lazy_allocate, .wait = lazy_wait};
  clock->device = &(struct device){&backend};
  assert_ptr_equal(gputime_allocate(clock, sizeof lazy.memory, NULL), lazy.memory);
  assert_false(lazy.is_queued);
  gputime_close(clock);
}

CASE(a_right_rate_is_checked_in_2_ms_and_kept) {
  world_reset(25000000);
  world.drift_ppb = 150000;
  gputime_clock *clock = world_open(world.hz, DEFAULTS);
  assert_in_range(world.ns - world.start_ns, 0, 2 * MS);
  assert_int_equal(info_of(clock).frequency_hz, world.hz);
  gputime_close(clock);
}

CASE(a_missing_or_wrong_rate_is_measured_to_100_ppm) {
  for (int run = 0; run < 500; run++) {
    world_reset(run ? random_size(1e3, 1e10) : 100000000);
    uint64_t reported_hz = !run      ? 48000000
                           : run % 2 ? 0
                                     : (uint64_t)((double)world.hz * (run % 4 ? 4 : 0.8));
    gputime_clock *clock = world_open(reported_hz, DEFAULTS);
    assert_int_equal(info_of(clock).reported_hz, reported_hz);
    assert_in_range(info_of(clock).frequency_hz, world.hz - world.hz / 10000,
                    world.hz + world.hz / 10000);
    gputime_close(clock);
  }
}

CASE(a_missing_rate_stays_0_if_not_measured) {
  world_reset(25000000);
  gputime_clock *clock = world_open(0, (gputime_options){.trust_reported_hz = true});
  assert_true(gputime_sync(clock, NULL));
  assert_int_equal(page_of(clock).frequency_hz, 0);
  assert_int_equal(gputime_ticks_to_host_ns(clock, world_ticks()), GPUTIME_UNKNOWN);
  assert_int_equal(gputime_host_ns_to_ticks(clock, world.ns), GPUTIME_UNKNOWN);
  assert_int_equal(info_of(clock).error_ns, GPUTIME_UNKNOWN);
  gputime_close(clock);
}

CASE(two_syncs_learn_the_drift) {
  for (int up_front = 0; up_front < 2; up_front++) {
    world_reset(100000000);
    world.drift_ppb = 50000;
    gputime_clock *clock =
        world_open(world.hz, (gputime_options){.calibrate_ns = up_front * 2 * SECOND});
    if (!up_front) world.ns += 2 * SECOND, assert_true(gputime_sync(clock, NULL));
    gputime_page page = page_of(clock);
    assert_float_equal(info_of(clock).drift_ppm, 50, 0.05);
    world.ns += 3600 * SECOND;
    assert_in_range(read_checked(&page), world.ns - 200 * US,
                    world.ns + 200 * US); /* Not 180 ms. */
    gputime_close(clock);
  }
}

CASE(a_sync_keeps_its_budget_and_its_best_evidence) {
  world_reset(SECOND);
  gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = SECOND});
  world.latency_ns = 15 * US; /* From here on, only wide samples. */
  uint64_t start_ns = world.ns;
  assert_true(gputime_sync(clock, NULL));
  assert_in_range(world.ns - start_ns, 0, 500 * US);
  assert_in_range(info_of(clock).error_ns, 0, US);

  gputime_error error;
  world.busy = true;
  start_ns = world.ns;
  assert_false(gputime_sync(clock, &error));
  assert_int_equal(error.status, GPUTIME_BUSY);
  assert_in_range(world.ns - start_ns, 0, 500 * US);
  gputime_page page = page_of(clock);
  read_checked(&page);
  gputime_close(clock);
}

CASE(a_stepped_realtime_moves_nothing_else) {
  world_reset(SECOND);
  world.drift_ppb = -7000;
  gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = SECOND});
  gputime_page before = page_of(clock);
  world.ns += SECOND;
  world.realtime_offset_ns += 37 * SECOND;
  assert_true(gputime_sync(clock, NULL));
  gputime_page after = page_of(clock);
  uint64_t old_ns = gputime_line_ns(&before.monotonic, world_ticks());
  assert_in_range(read_checked(&after), old_ns - 300, old_ns + 300);
  assert_float_equal(info_of(clock).drift_ppm, -7, 0.1);
  gputime_close(clock);
}

CASE(the_bound_covers_a_card_that_heats_up) {
  world_reset(SECOND);
  gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = 10 * SECOND});
  gputime_page page = page_of(clock);
  world.start_ticks = world_ticks();
  world.start_ns = world.ns;
  world.drift_ppb = -9500;
  world.ns += 600 * SECOND;
  read_checked(&page);
  gputime_close(clock);
}

/* The bound assumes that neither happens; but the syncs that follow must put things right. */
CASE(it_recovers_from_ntp_and_from_a_reset) {
  for (int reset = 0; reset < 2; reset++) {
    world_reset(SECOND);
    gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = 10 * SECOND});
    world.start_ticks = reset ? 5 : world_ticks();
    world.start_ns = world.ns;
    world.drift_ppb = 300000;
    for (int sync = 0; sync < 3; sync++) {
      world.ns += SECOND;
      assert_true(gputime_sync(clock, NULL));
      gputime_page page = page_of(clock);
      world.ns += SECOND;
      read_checked(&page);
    }
    assert_float_equal(info_of(clock).drift_ppm, 300, 1);
    gputime_close(clock);
  }
}

/* The ticks of a deadline last at least as long on the host. */
static void check_deadline(const gputime_page *page) {
  double ticks = (double)gputime_scale_apply(&page->ticks_per_ns, 100 * SECOND) + 1;
  CHECK(ticks >= 100 * (double)world.hz * (1 + 1e-9 * (double)world.drift_ppb), "%ld ppb",
        world.drift_ppb);
}

CASE(no_deadline_is_early_before_the_drift_is_known) {
  for (int ppm = -490; ppm <= 490; ppm += 70) {
    world_reset(SECOND);
    world.drift_ppb = 1000LL * ppm;
    gputime_clock *clock = world_open(SECOND, DEFAULTS);
    gputime_page page = page_of(clock);
    check_deadline(&page);
    gputime_close(clock);
  }
}

CASE(a_rate_that_changes_by_any_amount_is_learnt_again) {
  static const double SHARES[] = {0.002, 0.006, 0.083, -0.083, -0.5, 3};
  for (size_t i = 0; i < sizeof SHARES / sizeof *SHARES; i++) {
    world_reset(100000000);
    gputime_clock *clock = world_open(world.hz, (gputime_options){.calibrate_ns = SECOND});
    world_set_drift((int64_t)(SHARES[i] * 1e9));
    for (int sync = 0; sync < 6; sync++) {
      world.ns += 50 * MS;
      assert_true(gputime_sync(clock, NULL));
      gputime_page page = page_of(clock);
      world.ns += 20 * MS;
      read_checked(&page), check_deadline(&page);
    }
    assert_float_equal(info_of(clock).drift_ppm, SHARES[i] * 1e6, 20);
    assert_in_range(info_of(clock).error_ns, 0, 3 * US);
    gputime_close(clock);
  }
}

CASE(a_step_that_grows_is_seen_at_once) {
  for (uint64_t step_ticks = 1024; step_ticks <= 1 << 20; step_ticks *= 32) {
    world_reset(SECOND);
    world.step_ticks = 32;
    gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = SECOND});
    world.step_ticks = step_ticks;
    world.ns += 50 * MS;
    assert_true(gputime_sync(clock, NULL));
    gputime_page page = page_of(clock);
    assert_int_equal(page.step_ticks, step_ticks);
    for (int i = 0; i < 2000; i++, world.ns += 701) read_checked(&page);
    gputime_close(clock);
  }
}

CASE(one_wild_sample_leaves_the_bound_true_and_narrow) {
  for (int run = 0; run < 2000; run++) {
    world_reset(SECOND);
    world.step_ticks = 32;
    world.latency_ns = run % 2 ? 600 : 300 * US; /* Many samples in a sync, or one. */
    world.wild_in = run % 4 == 1 ? 1 + (int)(random_bits() % 256) : 0;
    gputime_clock *clock = world_open(SECOND, (gputime_options){.calibrate_ns = SECOND});
    world.wild_in = run % 2 ? 1 + (int)(random_bits() % 128) : 1;
    world.ns += 50 * MS;
    assert_true(gputime_sync(clock, NULL));
    gputime_page page = page_of(clock);
    if (run % 2) assert_in_range(info_of(clock).error_ns, 0, US);
    read_checked(&page);
    gputime_close(clock);
  }
}

CASE(a_steered_host_does_not_make_the_driver_wrong) {
  world_reset(SECOND);
  world.steering = 1.0 / 12;
  world.drift_ppb = -1000000000 / 13;
  gputime_clock *clock = world_open(SECOND, DEFAULTS);
  assert_int_equal(info_of(clock).frequency_hz, SECOND);
  gputime_page page = page_of(clock);
  world.ns += 10 * MS;
  assert_in_range(read_checked(&page), world.ns - US, world.ns + US);
  gputime_close(clock);
}

CASE(opening_under_a_profiler_takes_two_batches) {
  world_reset(SECOND);
  world.unwatched = true;
  gputime_clock *clock = world_open(SECOND, DEFAULTS);
  assert_in_range(world.ns - world.start_ns, 0, 3 * SECOND);
  gputime_page page = page_of(clock);
  read_checked(&page);
  gputime_close(clock);
}

CASE(a_full_gpu_is_synced_by_its_stamps) {
  world_reset(SECOND);
  world.drift_ppb = 20000;
  world.has_stamps = true;
  world.stamp_epoch_ticks = random_bits();
  gputime_clock *clock = world_open(SECOND, DEFAULTS);
  world.busy = true;
  for (int sync = 0; sync < 500; sync++) {
    uint64_t start_ns = world.ns += 100 * MS;
    assert_true(gputime_sync(clock, NULL));
    assert_in_range(world.ns - start_ns, 0, 500 * US);
    gputime_page page = page_of(clock);
    assert_in_range(read_checked(&page), world.ns - 300, world.ns + 300);
    assert_in_range(info_of(clock).error_ns, 0, 3 * US);
  }
  gputime_close(clock);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_counter_stays_in_bounds_and_never_steps_back),
      cmocka_unit_test(the_epoch_makes_no_difference),
      cmocka_unit_test(old_ticks_convert_as_they_did_when_new),
      cmocka_unit_test(a_bindings_memory_is_zeroed_before_it_is_given),
      cmocka_unit_test(a_right_rate_is_checked_in_2_ms_and_kept),
      cmocka_unit_test(a_missing_or_wrong_rate_is_measured_to_100_ppm),
      cmocka_unit_test(a_missing_rate_stays_0_if_not_measured),
      cmocka_unit_test(two_syncs_learn_the_drift),
      cmocka_unit_test(a_sync_keeps_its_budget_and_its_best_evidence),
      cmocka_unit_test(a_stepped_realtime_moves_nothing_else),
      cmocka_unit_test(the_bound_covers_a_card_that_heats_up),
      cmocka_unit_test(it_recovers_from_ntp_and_from_a_reset),
      cmocka_unit_test(no_deadline_is_early_before_the_drift_is_known),
      cmocka_unit_test(a_rate_that_changes_by_any_amount_is_learnt_again),
      cmocka_unit_test(a_step_that_grows_is_seen_at_once),
      cmocka_unit_test(one_wild_sample_leaves_the_bound_true_and_narrow),
      cmocka_unit_test(a_steered_host_does_not_make_the_driver_wrong),
      cmocka_unit_test(opening_under_a_profiler_takes_two_batches),
      cmocka_unit_test(a_full_gpu_is_synced_by_its_stamps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
