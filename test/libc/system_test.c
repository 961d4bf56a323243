#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#include <gputime/test.h>

TEST(System, SaysWhichClocksItHas) {
  EXPECT_GT(_POSIX_TIMERS, 0);
  EXPECT_EQ(sysconf(_SC_MONOTONIC_CLOCK), _POSIX_MONOTONIC_CLOCK);
  EXPECT_EQ(sysconf(-5), -1);
  EXPECT_EQ(errno, EINVAL);
}

TEST(System, HasOnlyTheCLocale) {
  EXPECT_STREQ(setlocale(LC_ALL, ""), "C");
  EXPECT_STREQ(setlocale(LC_TIME, "POSIX"), "C");
  EXPECT_EQ(setlocale(LC_TIME, "de_DE"), NULL);
}

TEST(System, CountsUsageAsClockDoes) {
  usleep(20000);
  struct tms spent;
  struct rusage usage;
  long before_us = clock(), ticks = times(&spent);
  ASSERT_EQ(getrusage(RUSAGE_SELF, &usage), 0);
  long used_us = usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec;
  long us_per_tick = 1000000 / sysconf(_SC_CLK_TCK);
  EXPECT_EQ(spent.tms_utime, ticks);
  EXPECT_GE(ticks, before_us / us_per_tick);
  EXPECT_LE(ticks * us_per_tick, used_us);
  EXPECT_LE(used_us, clock());
}

/* Here glibc 2.36 follows C17. */
TEST(Numbers, MayBeBinaryAsInC23) {
  char *end;
  EXPECT_EQ(strtol("-0b101", NULL, 0), -5);
  EXPECT_EQ(strtoul("0B2", &end, 2), 0);
  EXPECT_STREQ(end, "B2");
}
