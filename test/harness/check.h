/* Checks for any device code, under names that do not clash with googletest's. See docs/checks.md.
 *
 * Each check is a statement, and evaluates each operand once. After a failure GPUTIME_EXPECT_* goes
 * on, and GPUTIME_ASSERT_* returns from the function, which must return void. A message may follow:
 * as `<< "why"` in C++, and as printf's arguments in C. It is evaluated only on a failure.
 *
 *   TRUE(x), FALSE(x)              x converts to true, or to false
 *   EQ(a, b), NE, LT, LE, GT, GE   numbers, enums or pointers compare so by exact value, whatever
 *                                  their types; with a NaN only NE holds
 *   STREQ(a, b), STRNE             C strings are equal, or differ; null equals only null
 *   STRCASEEQ(a, b), STRCASENE     the same, ignoring the case of ASCII letters
 *   FLOAT_EQ(a, b), DOUBLE_EQ      once converted to that type, they are within 4 units in the last
 *                                  place, and neither is a NaN
 *   NEAR(a, b, limit)              |a - b| <= limit, with no rounding
 *   ALLCLOSE(a, b, n, rtol, atol)  |a[i] - b[i]| <= atol + rtol * |b[i]| for each i below n */
#ifndef GPUTIME_CHECK_H
#define GPUTIME_CHECK_H

#include <gputime/detail/rtc_begin.h>

#include <gputime/detail/verdict.h>

#include <gputime/detail/rtc_end.h>

/* In C++ all the arguments are the condition, which may contain a template's commas. */
#ifdef __cplusplus
#define GPUTIME_EXPECT_TRUE(...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_TRUE, #__VA_ARGS__, (bool(__VA_ARGS__)), )
#define GPUTIME_EXPECT_FALSE(...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_FALSE, #__VA_ARGS__, (bool(__VA_ARGS__)), )
#define GPUTIME_ASSERT_TRUE(...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_TRUE, #__VA_ARGS__, (bool(__VA_ARGS__)), )
#define GPUTIME_ASSERT_FALSE(...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_FALSE, #__VA_ARGS__, (bool(__VA_ARGS__)), )
#else
#define GPUTIME_EXPECT_TRUE(x, ...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_TRUE, #x, x, __VA_ARGS__)
#define GPUTIME_EXPECT_FALSE(x, ...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_FALSE, #x, x, __VA_ARGS__)
#define GPUTIME_ASSERT_TRUE(x, ...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_TRUE, #x, x, __VA_ARGS__)
#define GPUTIME_ASSERT_FALSE(x, ...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_FALSE, #x, x, __VA_ARGS__)
#endif

#define GPUTIME_EXPECT_EQ(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_NE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_NE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_LT(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_LT, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_LE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_LE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_GT(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_GT, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_GE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_GE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_STREQ(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, false, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_STRNE(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_NE, false, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_STRCASEEQ(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, true, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_STRCASENE(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_NE, true, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_FLOAT_EQ(a, b, ...) \
  GPUTIME_REALS(GPUTIME_EXPECT, gputime_as_float, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_DOUBLE_EQ(a, b, ...) \
  GPUTIME_REALS(GPUTIME_EXPECT, gputime_as_double, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_EXPECT_NEAR(a, b, limit, ...) \
  GPUTIME_NEAR(GPUTIME_EXPECT, #a GPUTIME_AND #b GPUTIME_AND #limit, a, b, limit, __VA_ARGS__)
#define GPUTIME_EXPECT_ALLCLOSE(a, b, count, rtol, atol, ...)                                     \
  GPUTIME_ALLCLOSE(GPUTIME_EXPECT, #a GPUTIME_AND #b GPUTIME_AND #count, a, b, count, rtol, atol, \
                   __VA_ARGS__)

#define GPUTIME_ASSERT_EQ(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_NE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_NE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_LT(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_LT, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_LE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_LE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_GT(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_GT, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_GE(a, b, ...) \
  GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_GE, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_STREQ(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, false, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_STRNE(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_NE, false, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_STRCASEEQ(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, true, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_STRCASENE(a, b, ...) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_NE, true, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_FLOAT_EQ(a, b, ...) \
  GPUTIME_REALS(GPUTIME_ASSERT, gputime_as_float, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_DOUBLE_EQ(a, b, ...) \
  GPUTIME_REALS(GPUTIME_ASSERT, gputime_as_double, #a GPUTIME_AND #b, a, b, __VA_ARGS__)
#define GPUTIME_ASSERT_NEAR(a, b, limit, ...) \
  GPUTIME_NEAR(GPUTIME_ASSERT, #a GPUTIME_AND #b GPUTIME_AND #limit, a, b, limit, __VA_ARGS__)
#define GPUTIME_ASSERT_ALLCLOSE(a, b, count, rtol, atol, ...)                                     \
  GPUTIME_ALLCLOSE(GPUTIME_ASSERT, #a GPUTIME_AND #b GPUTIME_AND #count, a, b, count, rtol, atol, \
                   __VA_ARGS__)

/* These always fail, as an EXPECT and as an ASSERT does. */
#define GPUTIME_ADD_FAILURE(...) GPUTIME_SAY(GPUTIME_EXPECT, GPUTIME_CHECK_FAIL, __VA_ARGS__)
#define GPUTIME_FAIL(...) GPUTIME_SAY(GPUTIME_ASSERT, GPUTIME_CHECK_FAIL, __VA_ARGS__)

#endif
