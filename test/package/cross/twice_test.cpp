#include <gputime/test.h>

extern "C" int twice(int x);

TEST(Twice, Doubles) { EXPECT_EQ(twice(2), 4); }

TEST(Twice, FailsOnPurpose) { EXPECT_EQ(twice(2), 5); }

TEST(Twice, Skips) { GTEST_SKIP(); }
