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

device_failures_explain_themselves() {
  expect 1 gputime test "$IMAGES/messages" --gtest_output=json:r.json
  says 'PASSED  \] 4 tests' 'FAILED  \] 5 tests' '^row 3 of A$' '^100% wrong$' '^0.50$' 'Which is: 1.5$' 'Which is: 2.5$' \
    'Which is: -1267650600228229401496703205376$' '^2 of 5 elements of got are not close to those of wanted.$' \
    'index 3: 8 vs 4, which may differ by 0.5.$' '^pass 1$' 'index 0: nan vs 1' 'Which is: "a{8999}z"$' '^after it$'
  expect 0 tr -d ' \n' <r.json
  says '"misses":2,"index":3,"reason":"pass1","operand1":"got","value1":"8"'
}

check_classes() {
  expect 1 gputime test "$1"
  says 'PASSED  \] 22 tests' 'FAILED  \] 5 tests' '1 DISABLED TEST' '^left over$' '^in set-up$' '^in the destructor$' \
    'OK \] Typed/0.Halves' 'FAILED  \] Typed/1.Halves' 'OK \] Typed/2.InAGrid' 'OK \] Some/Even.Divides/0' \
    'FAILED  \] Some/Even.Divides/1' '^of 5$' 'OK \] Many/Even.Divides/10' 'OK \] Shaped.HasItsName/1' \
    '^row -3, 2.5 true NULL 1267650600228229401496703205376$' '^needs 2 GPUs$'
  never_says 'not reached'
}

device_googletests_classes_and_cases_run() {
  check_classes "$IMAGES/classes"
  [[ ! -f $IMAGES/cuda_classes ]] || check_classes "$IMAGES/cuda_classes"
}

test_cases_are_named_and_ordered_as_googletest_has_them() {
  cp "$SOURCES/test/command/fixtures/classes.cpp" .
  mkdir gputime
  printf '#include <gtest/gtest.h>\n#define GPUTIME_DEVICE\n' >gputime/test.h
  sed -E 's/, \.threads = 2//; /^TEST\(Message, (Costs|Has)/,/^}/d' classes.cpp >hosted.cpp
  expect 0 g++ -I. hosted.cpp -lgtest -lgtest_main
  names() { "$@" --gtest_list_tests --gtest_filter=-Message.* | awk '/^[^ ]+\.( |$)/ { suite = $1 } /^ / { print suite $1 }' | sort -st. -k1,1; }
  same "$(names gputime test "$IMAGES/classes")" "$(names ./a.out)"
}

test_cases_that_would_not_run_are_refused() {
  local head='#include <gputime/test.h>
struct S : testing::TestWithParam<int> {};'
  echo "$head TEST_P(S, T) {}" >a.cpp
  expect 125 gputime test --device cpu a.cpp
  warns 'S has no INSTANTIATE_TEST_SUITE_P'
  echo "$head INSTANTIATE_TEST_SUITE_P(P, S, testing::Values(3));" >b.cpp
  expect 0 gputime cc --target cpu -c b.cpp -o b.o
  expect 125 gputime cc --target cpu b.o -o image
  warns 'S is instantiated, but has no TEST_P'
  ar rcs libb.a b.o
  expect 0 gputime cc --target cpu a.cpp libb.a -o image
  expect 0 gputime test image
  says 'OK \] P/S.T/0'
  for code in 'INSTANTIATE_TEST_SUITE_P(P, S, testing::Range(1, 1));' 'TEST(A, B) { EXPECT_TRUE(false, "why"); }' \
    'struct F : testing::Test { static void SetUpTestSuite(); }; TEST_F(F, T) {}'; do
    echo "$head $code" >c.cpp
    expect 1 gputime cc --target cpu -c c.cpp -o c.o
  done
}

device_buffers_are_given_and_impossible_options_refused() {
  expect 1 gputime test "$IMAGES/launches" --gtest_filter='Buffers.*:Refused.*'
  says 'PASSED  \] 3 tests' 'FAILED  \] 3 tests' 'no room for a buffer' 'shared_bytes is 1048576' 'clusters of 2|cluster needs'
}

device_a_stuck_grid_ends_after_a_fatal_failure() {
  expect 1 gputime test "$IMAGES/launches" --gtest_filter='Stuck.*'
  says '^the last straw$' 'waited at a barrier' 'FAILED  \] Stuck.AfterManyFailures' 'OK \] Stuck.IsNotTheNextTest'
}

test_sources_are_built_for_the_target_that_is_named() {
  echo '#include <gputime/test.h>
#ifdef __gfx942__
TEST(Built, ForIt) {}
#endif' >a.c
  expect 0 gputime test --target GFX942 --gtest_list_tests a.c
  says ForIt
  refuses 'sm_90 code does not run on --device cpu' gputime test --device cpu --target sm_90 a.c
  refuses 'is no target' gputime bench --target h100 a.c
}
