# shellcheck shell=bash
# Assertions are exact under any flags, and get along with the program's own macros.

check_exact() {
  expect 1 gputime test --gtest_filter='Hold.*:Miss.*' "$@"
  says 'PASSED  \] 2 tests' 'FAILED  \] 18 tests' 'OK \] Hold.AtTheLimits' 'OK \] Hold.WithOddReals' \
    'Which is: 5.877472e-39$' 'evaluates to nan'
}

device_comparisons_are_exact() {
  check_exact "$IMAGES/exact"
  check_exact "$IMAGES/fast_math"
  [[ ! -f $IMAGES/unsafe ]] || check_exact "$IMAGES/unsafe"
}

test_comparisons_are_exact_in_c_under_any_flags() {
  for flag in -ffast-math -O0; do
    check_exact --device cpu --cflag=$flag "$SOURCES/test/command/fixtures/exact.c"
  done
}

test_the_programs_macros_do_no_harm() {
  for name in TRUE FALSE ASSERT EXPECT SKIP EQ NE LT LE GT GE NEAR FLOAT DOUBLE NONE; do echo "#define $name 1 +"; done >a.c
  cat >>a.c <<'END'
#define GTEST_DONT_DEFINE_FAIL 1
#define FAIL (-1)
#include <gputime/test.h>
#define fixture 1 +
#define ready 1 +
#define index 1 +
#define bits 1 +
#define SUITE Own
#define MAYBE_Off DISABLED_Off
#define ANSWER 42
struct Own { int value; };
TEST_SETUP(SUITE) {}
TEST_TEARDOWN(SUITE) {}
TEST_F(SUITE, Holds, .threads = 2) {
  EXPECT_TRUE(1); EXPECT_FALSE(0); ASSERT_EQ(FAIL, -1); EXPECT_NE(1, 2); EXPECT_LT(1, 2); EXPECT_LE(1, 2);
  EXPECT_GT(2, 1); EXPECT_GE(2, 1); EXPECT_NEAR(1, 2, 1); EXPECT_FLOAT_EQ(1, 1); EXPECT_DOUBLE_EQ(1, 1);
  GTEST_SKIP();
}
TEST(SUITE, MAYBE_Off) { GTEST_FAIL(); }
TEST(SUITE, Fails) { ASSERT_EQ(ANSWER, 0); }
END
  expect 1 gputime test --device cpu --cflag=-Werror a.c
  says 'SKIPPED \] Own.Holds' 'FAILED  \] Own.Fails' 'YOU HAVE 1 DISABLED TEST' '^  ANSWER$'
}

test_random_comparisons_agree_with_wide_integers() {
  expect 0 gputime test --device cpu "$SOURCES/test/command/comparisons.c"
}
