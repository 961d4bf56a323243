/* gputime test timing_test.c */
#include <time.h>

#include <gputime/test.h>

TEST(Sleep, LastsAsLongAsAsked) {
  uint64_t start_ns = gputime_now_ns();
  nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
  EXPECT_GE(gputime_now_ns() - start_ns, 20000000);
}

TEST(Deadline, EndsASpinWait) {
  gputime_deadline deadline;
  ASSERT_TRUE(gputime_deadline_after(&deadline, 200000));
  while (!gputime_deadline_passed(deadline)) continue;
  EXPECT_EQ(gputime_deadline_left_ns(deadline), 0);
}

TEST(Clock, KnowsTheDate) { EXPECT_GT(time(NULL), 1700000000); }

TEST(Clock, NeverStepsBackInAGrid, .blocks = 264, .threads = 256) {
  uint64_t first_ns = gputime_now_ns();
  EXPECT_LE(first_ns, gputime_now_ns());
}
