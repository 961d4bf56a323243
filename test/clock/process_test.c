/* A clock's thread beside the rest of the process: fork, exit, signals and other threads. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include <gputime/host.h>

#include "check.h"
#include "lib/now.h"
#include "lib/words.h"

static _Alignas(16) gputime_live live;
static atomic_int samples;
static atomic_bool stall, stalled, torn_down;

static bool sample(void *unused, gputime_reading *reading) {
  (void)unused;
  if (torn_down) _exit(3);
  reading->ticks = clock_ns(CLOCK_MONOTONIC_RAW);
  samples++;
  while ((stalled = stall)) sleep_ns(MS);
  return true;
}

static bool write_live(void *unused, void *to, const void *from, size_t size) {
  (void)unused;
  return copy_words(to, from, size), true;
}

static gputime_clock *open_following(void) {
  gputime_clock *clock = gputime_open_sampler(sample, NULL, SECOND, NULL, NULL);
  assert_true(clock && gputime_follow(clock, &live, write_live, NULL));
  return clock;
}

static void wait_for_a_sync(void) {
  for (int before = samples; samples == before;) sleep_ns(100 * US);
}

static void expect_child_status(pid_t child, int expected) {
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, expected << 8);
}

CASE(a_sync_that_hangs_holds_up_neither_readers_nor_a_child) {
  gputime_clock *clock = open_following();
  stall = true;
  while (!stalled) sleep_ns(100 * US);
  gputime_page page;
  gputime_info info;
  gputime_get_page(clock, &page);
  gputime_get_info(clock, &info);
  pid_t child = fork();
  if (!child) {
    alarm(60);
    stall = false;
    bool works = gputime_ticks_to_host_ns(clock, page.sync_ticks) <= now_ns() + info.error_ns &&
                 gputime_sync(clock, NULL);
    gputime_close(clock);
    _exit(works ? 7 : 1);
  }
  expect_child_status(child, 7);
  stall = false;
  gputime_close(clock);
}

static void tear_down(void) {
  torn_down = true;
  sleep_ns(20 * MS); /* Many syncs' time, this soon after opening. */
  _exit(7);
}

CASE(exit_stops_the_thread_before_older_handlers_run) {
  pid_t child = fork();
  if (!child) {
    atexit(tear_down);
    open_following();
    wait_for_a_sync();
    exit(0);
  }
  expect_child_status(child, 7);
}

CASE(the_thread_takes_no_signal) {
  gputime_clock *clock = open_following();
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  wait_for_a_sync();
  assert_int_equal(sigwaitinfo(&set, NULL), SIGUSR1);
  gputime_close(clock);
}

CASE(closing_ends_the_syncs_and_leaves_a_lease_for_good) {
  gputime_close(open_following());
  int before = samples;
  sleep_ns(20 * MS);
  assert_int_equal(samples, before);
  assert_true(live.lease.until_ticks > clock_ns(CLOCK_MONOTONIC_RAW) + 86400 * SECOND);
}

CASE(only_a_sampler_that_does_not_follow_yet_can_start) {
  gputime_clock *clock = open_following();
  gputime_error errors[4];
  assert_false(gputime_follow(clock, &live, write_live, &errors[0]));
  assert_false(gputime_follow(clock, NULL, write_live, &errors[1]));
  assert_false(gputime_follow(clock, (char *)&live + 8, write_live, &errors[2]));
  assert_false(gputime_cancel_waits(clock, &errors[3]));
  for (int i = 0; i < 4; i++) assert_int_equal(errors[i].status, GPUTIME_INVALID);
  gputime_close(clock);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_sync_that_hangs_holds_up_neither_readers_nor_a_child),
      cmocka_unit_test(exit_stops_the_thread_before_older_handlers_run),
      cmocka_unit_test(the_thread_takes_no_signal),
      cmocka_unit_test(closing_ends_the_syncs_and_leaves_a_lease_for_good),
      cmocka_unit_test(only_a_sampler_that_does_not_follow_yet_can_start),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
