#include <errno.h>
#include <sys/time.h>

#include <gputime/test.h>

static uint64_t ns_of(struct timespec time) { return time.tv_sec * 1000000000ULL + time.tv_nsec; }

static uint64_t read_clock(clockid_t id) {
  struct timespec now = {-1, -1};
  EXPECT_EQ(clock_gettime(id, &now), 0);
  EXPECT_LT((unsigned long)now.tv_nsec, 1000000000);
  return ns_of(now);
}

TEST(Clock, HasARate) { EXPECT_GE(gputime_frequency_hz(), 999); }

TEST(Clock, NowIsTheMonotonicClock) {
  for (int i = 0; i < 200; i++) {
    uint64_t before_ns = gputime_now_ns(),
             ns = read_clock(i % 2 ? CLOCK_MONOTONIC : CLOCK_MONOTONIC_COARSE);
    ASSERT_LE(before_ns, ns);
    ASSERT_LE(ns, gputime_now_ns());
  }
}

/* On NVIDIA the narrow forms are PTX, which no host test reaches. */
TEST(Clock, NarrowArithmeticIsExact, .blocks = 2, .threads = 32) {
  uint64_t random = gputime_thread_index();
  for (int i = 0; i < 1000; i++) {
    random = random * 6364136223846793005 + 1442695040888963407;
    uint64_t rate = (random * 17) >> 32;
    gputime_line line = {{rate >> 31, rate << 33}, random * 31, .narrow_rate = (uint32_t)rate};
    uint64_t ns = gputime_line_ns(&line, random >> 1);
    ASSERT_EQ(gputime_narrow_ns(&line, random >> 1), ns);
    ASSERT_EQ(gputime_narrow_low(random >> 1, line.narrow_rate), (uint32_t)(ns - line.origin_ns));

    const gputime_line *real = &GPUTIME_PAGE->realtime;
    uint64_t ticks = GPUTIME_PAGE->sync_ticks + (random >> 6);
    gputime_time time = GPUTIME_ARCH_NANOSECONDS ? gputime_narrow_time(real, ticks)
                                                 : gputime_line_time(real, ticks);
    ASSERT_EQ(time.s * 1000000000ULL + time.ns, gputime_line_ns(real, ticks));
  }
}

TEST(Clock, AHeldPageAgreesWithTheClock) {
  gputime_page held = gputime_held_page();
  gputime_sleep_ns(2000000);
  uint64_t before_ns = gputime_page_error_ns(&held, gputime_fixed_frequency_clock());
  uint64_t error_ns = gputime_page_now_error_ns(&held);
  uint64_t ticks = gputime_fixed_frequency_clock();
  EXPECT_LE(error_ns, gputime_page_error_ns(&held, ticks));
  EXPECT_GE(error_ns + 1 + (gputime_page_age_ticks(&held, ticks) >> 31), before_ns);

  uint64_t first_ns = gputime_now_ns(), first_error_ns = gputime_error_ns();
  uint64_t ns = gputime_page_now_ns(&held), last_ns = gputime_now_ns();
  error_ns = gputime_page_now_error_ns(&held);
  EXPECT_LE(first_ns, ns + error_ns + first_error_ns);
  EXPECT_LE(ns, last_ns + error_ns + gputime_error_ns());
}

TEST(Clock, NoClockStepsBack) {
  static const clockid_t IDS[] = {CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC_RAW};
  for (int i = 0; i < 60; i++) {
    uint64_t first_ns = read_clock(IDS[i % 3]);
    ASSERT_LE(first_ns, read_clock(IDS[i % 3]));
  }
}

TEST(Clock, EveryWayToTellTheDateAgrees) {
  uint64_t before_ns = read_clock(CLOCK_REALTIME);
  struct timespec utc;
  struct timeval day;
  time_t stored, s = time(&stored);
  ASSERT_EQ(timespec_get(&utc, TIME_UTC), TIME_UTC);
  ASSERT_EQ(gettimeofday(&day, NULL), 0);
  uint64_t after_ns = read_clock(CLOCK_REALTIME), day_us = day.tv_sec * 1000000ULL + day.tv_usec;
  EXPECT_EQ(s, stored);
  EXPECT_TRUE(before_ns / 1000000000 <= (uint64_t)s && (uint64_t)s <= after_ns / 1000000000);
  EXPECT_TRUE(before_ns <= ns_of(utc) && ns_of(utc) <= after_ns);
  EXPECT_TRUE(before_ns / 1000 <= day_us && day_us <= after_ns / 1000);
}

TEST(Clock, ResolutionIsTheStep) {
  struct timespec step, again;
  ASSERT_EQ(clock_getres(CLOCK_MONOTONIC, &step), 0);
  ASSERT_EQ(timespec_getres(&again, TIME_MONOTONIC), TIME_MONOTONIC);
  EXPECT_EQ(clock_getres(CLOCK_REALTIME, NULL), 0);
  EXPECT_EQ(ns_of(step), ns_of(again));
  uint64_t first_ns = gputime_now_ns(), next_ns;
  while ((next_ns = gputime_now_ns()) == first_ns) continue;
  EXPECT_GT(ns_of(step), 0);
  EXPECT_GE((double)(next_ns - first_ns + 2), 0.999 * (double)ns_of(step));
}

TEST(Clock, RefusesWhatItDoesNotKnow) {
  struct timespec untouched = {7, 8};
  errno = 0;
  EXPECT_EQ(clock_gettime(99, &untouched), -1);
  EXPECT_EQ(errno, EINVAL);
  EXPECT_EQ(clock_getres(-1, &untouched), -1);
  EXPECT_EQ(timespec_get(&untouched, 0), 0);
  EXPECT_EQ(timespec_getres(&untouched, 5), 0);
  EXPECT_EQ(ns_of(untouched), 7000000008);
}

TEST(Clock, CountsMicrosecondsFromProgramStart) {
  uint64_t outer_ns = read_clock(CLOCK_MONOTONIC_RAW);
  clock_t start = clock();
  gputime_sleep_ns(2000000);
  clock_t took = clock() - start;
  EXPECT_GE(start, 0);
  EXPECT_LT(start, 600 * CLOCKS_PER_SEC);
  EXPECT_GE(took, 1998);
  EXPECT_LE(took, (read_clock(CLOCK_MONOTONIC_RAW) - outer_ns) / 1000 + 1);
}

TEST(Clock, TheBoundOfAHeldPageGrowsWithAge) {
  gputime_page held = gputime_held_page();
  uint64_t young_ns = gputime_page_now_error_ns(&held);
  gputime_sleep_ns(3000000);
  EXPECT_GT(gputime_page_now_error_ns(&held), young_ns);
  EXPECT_NE(young_ns, GPUTIME_UNKNOWN);
}

TEST(Clock, ReadsStayAroundTheWorkBetweenThem) {
  static volatile uint32_t cell;
  uint64_t start = gputime_processor_clock();
  for (int i = 0; i < 100; i++) cell = cell + 1;
  EXPECT_GT((gputime_processor_clock() - start) << (64 - gputime_processor_clock_bits()), 0);
}

/* A stamp that one thread leaves is in the past of whichever thread finds it. */
TEST(Clock, StampsKeepTheirOrderBetweenBlocks, .blocks = 528) {
  static volatile uint64_t latest_ns;
  for (int i = 0; i < 200; i++) {
    uint64_t seen_ns = gputime_arch_acquire(&latest_ns);
    if (seen_ns) ASSERT_LE(seen_ns, gputime_now_ns());
    latest_ns = gputime_now_ns();
  }
}

TEST(Errno, BelongsToItsThread, .blocks = 5, .blocks_y = 2, .threads = 16, .threads_z = 3) {
  errno = (int)gputime_thread_index();
  gputime_sleep_ns(100000);
  EXPECT_EQ(errno, gputime_thread_index());
  EXPECT_EQ(gputime_thread_count(), 480);
}

TEST(Timeval, MacrosCarryAndBorrow) {
  struct timeval a = {1, 999999}, b = {2, 1}, c;
  timeradd(&a, &b, &c);
  EXPECT_TRUE(c.tv_sec == 4 && c.tv_usec == 0);
  timersub(&b, &a, &c);
  EXPECT_TRUE(c.tv_sec == 0 && c.tv_usec == 2 && timerisset(&c));
  EXPECT_TRUE(timercmp(&a, &b, <) && timercmp(&a, &a, >=) && !timercmp(&a, &b, ==));
  timerclear(&c);
  EXPECT_FALSE(timerisset(&c));
}
