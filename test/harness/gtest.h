/* Include this in any file of a googletest program, and link libgputime. Each check that fails in a
 * kernel then fails the running test, at the device code's file and line. */
#ifndef GPUTIME_GTEST_H
#define GPUTIME_GTEST_H

#include <gtest/gtest.h>

#include <gputime/detail/adapter.h>

namespace gputime {

/* Watches the device during each test, and during the environments' set-up and tear-down. */
struct GoogletestFailures : Adapter<GoogletestFailures>, ::testing::EmptyTestEventListener {
  static void fail(const char *file, uint32_t line, const std::string &text) {
    ADD_FAILURE_AT(file, (int)line) << text;
  }

  static void skip(const char *text) {
    if (::testing::Test::IsSkipped() || ::testing::Test::HasFailure()) return;
    GTEST_SKIP() << text;
  }

  void OnEnvironmentsSetUpStart(const ::testing::UnitTest &) override { start(); }
  void OnTestStart(const ::testing::TestInfo &) override { start(); }
  void OnTestEnd(const ::testing::TestInfo &) override { finish(), start(); }
  void OnEnvironmentsTearDownEnd(const ::testing::UnitTest &) override {
    if (watch) finish();
  }
};

/* Registers the listener once, before main(). */
inline const bool googletest_listens =
    (::testing::UnitTest::GetInstance()->listeners().Append(new GoogletestFailures), true);

/* Waits for the device, and reports the checks that have failed so far. Call it before
 * HasFailure(), or before cudaSetDevice() changes the device. */
inline void CollectFailures() { GoogletestFailures::finish(), GoogletestFailures::start(); }

} // namespace gputime

#endif
