/* googletest's assertions. EXPECT_* goes on after a failure; ASSERT_* returns from the function. */
#ifndef GPUTIME_EXPECT_H
#define GPUTIME_EXPECT_H

#include <gputime/compare.h>
#include <gputime/detail/mailbox.h>

GPUTIME_GLOBAL gputime_test_record __gputime_test_record = {};

/* Widens a grid's extent to take in one warp's. */
GPUTIME_INLINE void gputime_extend_test(gputime_stamp start, gputime_stamp stop) {
  gputime_test_record *record = &__gputime_test_record;
  gputime_arch_max(&record->inverted_start_ticks, ~(start.ticks - record->base_ticks));
  gputime_arch_max(&record->stop_ticks, stop.ticks - record->base_ticks);
}

#define GPUTIME_STRING_OF(x) #x
#define GPUTIME_EXPANDED_STRING_OF(x) GPUTIME_STRING_OF(x)
#define GPUTIME_LINE GPUTIME_EXPANDED_STRING_OF(__LINE__)

/* Counts a failure or a skip, and tells the host of the first few. */
GPUTIME_OUTLINE void gputime_report(enum gputime_check check, bool stop, const char *file,
                                    const char *source, uint32_t source_size, gputime_value a,
                                    gputime_value b, gputime_value c) {
  gputime_test_record *record = &__gputime_test_record;
  bool skip = check == GPUTIME_CHECK_SKIP;
  uint64_t shown = skip                         ? 1
                   : gputime_thread_count() > 1 ? GPUTIME_FAILURES_SHOWN_IN_GRID
                                                : GPUTIME_FAILURES_SHOWN_ALONE;
  if (stop) gputime_arch_add(&record->stops, 1);
  if (gputime_arch_add(skip ? &record->skips : &record->failures, 1) >= shown) return;

  GPUTIME_EACH_LANE {
    gputime_letter letter = gputime_letter_open(GPUTIME_FAILURE);
    gputime_letter_word(&letter, check);
    gputime_letter_text(&letter, file, GPUTIME_UNKNOWN);
    gputime_letter_bytes(&letter, source, source_size);
    for (int i = 0; i < 3; i++) {
      gputime_value value = i == 0 ? a : i == 1 ? b : c;
      gputime_letter_word(&letter, value.kind);
      gputime_letter_word(&letter, value.bits);
      if (value.kind == GPUTIME_KIND_STRING && value.bits)
        gputime_letter_text(&letter, (const char *)value.bits, GPUTIME_UNKNOWN);
    }
    gputime_letter_send(&letter);
  }
}

/* In a set-up function, a parameter of this name hides it, and tells that thread to skip the body.
 */
enum { gputime_stopped };

GPUTIME_INLINE void gputime_mark(bool *flag) {
  if (flag) *flag = true;
}

/* `holds` sees the operands, each evaluated once, as gputime_a, gputime_b and gputime_c. Every word
 * that these macros hand on is one of ours, as the program may have macros such as TRUE or EQ. */
#define GPUTIME_CHECK(form, check, source, a, b, c, holds)                             \
  do {                                                                                 \
    const gputime_value gputime_a = a, gputime_b = b, gputime_c = c;                   \
    if (GPUTIME_LIKELY(holds)) break;                                                  \
    gputime_report(check, form##_STOPS, __FILE__, GPUTIME_LINE "\0" source,            \
                   sizeof(GPUTIME_LINE "\0" source), gputime_a, gputime_b, gputime_c); \
    form##_LEAVE;                                                                      \
  } while (0)
#define GPUTIME_EXPECT_STOPS false
#define GPUTIME_ASSERT_STOPS true
#define GPUTIME_EXPECT_LEAVE (void)0
#define GPUTIME_ASSERT_LEAVE             \
  gputime_mark((bool *)gputime_stopped); \
  return
#define GPUTIME_NONE gputime_value_as(GPUTIME_KIND_NONE, 0)

/* The orders of two operands under which each comparison holds. */
#define GPUTIME_CHECK_EQ_ORDERS GPUTIME_SAME
#define GPUTIME_CHECK_NE_ORDERS (GPUTIME_BELOW | GPUTIME_ABOVE | GPUTIME_UNORDERED)
#define GPUTIME_CHECK_LT_ORDERS GPUTIME_BELOW
#define GPUTIME_CHECK_LE_ORDERS (GPUTIME_BELOW | GPUTIME_SAME)
#define GPUTIME_CHECK_GT_ORDERS GPUTIME_ABOVE
#define GPUTIME_CHECK_GE_ORDERS (GPUTIME_ABOVE | GPUTIME_SAME)

#define GPUTIME_COMPARE(form, check, source, a, b)                                         \
  GPUTIME_CHECK(form, check, source, GPUTIME_OPERAND(a), GPUTIME_OPERAND(b), GPUTIME_NONE, \
                gputime_order_of(gputime_a, gputime_b) & check##_ORDERS)
#define GPUTIME_TRUTH(form, check, source, x, wanted)                                              \
  GPUTIME_CHECK(form, check, source, gputime_value_as(GPUTIME_KIND_BOOL, (bool)(x)), GPUTIME_NONE, \
                GPUTIME_NONE, gputime_is_true(gputime_a) == (wanted))
#define GPUTIME_STRINGS(form, check, source, a, b, fold_case, wanted)                  \
  GPUTIME_CHECK(form, check, source, gputime_string_value(a), gputime_string_value(b), \
                GPUTIME_NONE, gputime_same_string(gputime_a, gputime_b, fold_case) == (wanted))
#define GPUTIME_REALS(form, convert, source, a, b)                                    \
  GPUTIME_CHECK(form, GPUTIME_CHECK_EQ, source, convert(a), convert(b), GPUTIME_NONE, \
                gputime_almost_equal(gputime_a, gputime_b))
#define GPUTIME_NEAR(form, source, a, b, limit)                                           \
  GPUTIME_CHECK(form, GPUTIME_CHECK_NEAR, source, GPUTIME_OPERAND(a), GPUTIME_OPERAND(b), \
                GPUTIME_OPERAND(limit), gputime_near(gputime_a, gputime_b, gputime_c))
#define GPUTIME_SAY(form, check, message) \
  GPUTIME_CHECK(form, check, "", gputime_string_value(message), GPUTIME_NONE, GPUTIME_NONE, false)

#define GTEST_EXPECT_TRUE(...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_TRUE, #__VA_ARGS__, (__VA_ARGS__), true)
#define GTEST_EXPECT_FALSE(...) \
  GPUTIME_TRUTH(GPUTIME_EXPECT, GPUTIME_CHECK_FALSE, #__VA_ARGS__, (__VA_ARGS__), false)
#define EXPECT_EQ(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b)
#define EXPECT_NE(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_NE, #a "\0" #b, a, b)
#define EXPECT_LT(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_LT, #a "\0" #b, a, b)
#define EXPECT_LE(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_LE, #a "\0" #b, a, b)
#define EXPECT_GT(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_GT, #a "\0" #b, a, b)
#define EXPECT_GE(a, b) GPUTIME_COMPARE(GPUTIME_EXPECT, GPUTIME_CHECK_GE, #a "\0" #b, a, b)
#define EXPECT_STREQ(a, b) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b, false, true)
#define EXPECT_STRNE(a, b) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_NE, #a "\0" #b, a, b, false, false)
#define EXPECT_STRCASEEQ(a, b) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b, true, true)
#define EXPECT_STRCASENE(a, b) \
  GPUTIME_STRINGS(GPUTIME_EXPECT, GPUTIME_CHECK_NE, #a "\0" #b, a, b, true, false)
#define EXPECT_FLOAT_EQ(a, b) GPUTIME_REALS(GPUTIME_EXPECT, GPUTIME_AS_FLOAT, #a "\0" #b, a, b)
#define EXPECT_DOUBLE_EQ(a, b) GPUTIME_REALS(GPUTIME_EXPECT, GPUTIME_AS_DOUBLE, #a "\0" #b, a, b)
#define EXPECT_NEAR(a, b, limit) GPUTIME_NEAR(GPUTIME_EXPECT, #a "\0" #b "\0" #limit, a, b, limit)

#define GTEST_ASSERT_TRUE(...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_TRUE, #__VA_ARGS__, (__VA_ARGS__), true)
#define GTEST_ASSERT_FALSE(...) \
  GPUTIME_TRUTH(GPUTIME_ASSERT, GPUTIME_CHECK_FALSE, #__VA_ARGS__, (__VA_ARGS__), false)
#define GTEST_ASSERT_EQ(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b)
#define GTEST_ASSERT_NE(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_NE, #a "\0" #b, a, b)
#define GTEST_ASSERT_LT(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_LT, #a "\0" #b, a, b)
#define GTEST_ASSERT_LE(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_LE, #a "\0" #b, a, b)
#define GTEST_ASSERT_GT(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_GT, #a "\0" #b, a, b)
#define GTEST_ASSERT_GE(a, b) GPUTIME_COMPARE(GPUTIME_ASSERT, GPUTIME_CHECK_GE, #a "\0" #b, a, b)
#define ASSERT_STREQ(a, b) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b, false, true)
#define ASSERT_STRNE(a, b) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_NE, #a "\0" #b, a, b, false, false)
#define ASSERT_STRCASEEQ(a, b) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_EQ, #a "\0" #b, a, b, true, true)
#define ASSERT_STRCASENE(a, b) \
  GPUTIME_STRINGS(GPUTIME_ASSERT, GPUTIME_CHECK_NE, #a "\0" #b, a, b, true, false)
#define ASSERT_FLOAT_EQ(a, b) GPUTIME_REALS(GPUTIME_ASSERT, GPUTIME_AS_FLOAT, #a "\0" #b, a, b)
#define ASSERT_DOUBLE_EQ(a, b) GPUTIME_REALS(GPUTIME_ASSERT, GPUTIME_AS_DOUBLE, #a "\0" #b, a, b)
#define ASSERT_NEAR(a, b, limit) GPUTIME_NEAR(GPUTIME_ASSERT, #a "\0" #b "\0" #limit, a, b, limit)

/* Each takes an optional string literal. */
#define ADD_FAILURE(...) GPUTIME_SAY(GPUTIME_EXPECT, GPUTIME_CHECK_FAIL, "" __VA_ARGS__)
#define GTEST_FAIL(...) GPUTIME_SAY(GPUTIME_ASSERT, GPUTIME_CHECK_FAIL, "" __VA_ARGS__)
#define GTEST_SKIP(...) GPUTIME_SAY(GPUTIME_ASSERT, GPUTIME_CHECK_SKIP, "" __VA_ARGS__)
#define GTEST_SUCCEED() ((void)0)

/* As in googletest, a program that has one of these names for itself can say so, with
 * -DGTEST_DONT_DEFINE_FAIL and the like, and use the long name. */
#if !(defined(GTEST_DONT_DEFINE_EXPECT_TRUE) && GTEST_DONT_DEFINE_EXPECT_TRUE)
#define EXPECT_TRUE GTEST_EXPECT_TRUE
#endif
#if !(defined(GTEST_DONT_DEFINE_EXPECT_FALSE) && GTEST_DONT_DEFINE_EXPECT_FALSE)
#define EXPECT_FALSE GTEST_EXPECT_FALSE
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_TRUE) && GTEST_DONT_DEFINE_ASSERT_TRUE)
#define ASSERT_TRUE GTEST_ASSERT_TRUE
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_FALSE) && GTEST_DONT_DEFINE_ASSERT_FALSE)
#define ASSERT_FALSE GTEST_ASSERT_FALSE
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_EQ) && GTEST_DONT_DEFINE_ASSERT_EQ)
#define ASSERT_EQ GTEST_ASSERT_EQ
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_NE) && GTEST_DONT_DEFINE_ASSERT_NE)
#define ASSERT_NE GTEST_ASSERT_NE
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_LT) && GTEST_DONT_DEFINE_ASSERT_LT)
#define ASSERT_LT GTEST_ASSERT_LT
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_LE) && GTEST_DONT_DEFINE_ASSERT_LE)
#define ASSERT_LE GTEST_ASSERT_LE
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_GT) && GTEST_DONT_DEFINE_ASSERT_GT)
#define ASSERT_GT GTEST_ASSERT_GT
#endif
#if !(defined(GTEST_DONT_DEFINE_ASSERT_GE) && GTEST_DONT_DEFINE_ASSERT_GE)
#define ASSERT_GE GTEST_ASSERT_GE
#endif
#if !(defined(GTEST_DONT_DEFINE_FAIL) && GTEST_DONT_DEFINE_FAIL)
#define FAIL GTEST_FAIL
#endif
#if !(defined(GTEST_DONT_DEFINE_SUCCEED) && GTEST_DONT_DEFINE_SUCCEED)
#define SUCCEED GTEST_SUCCEED
#endif

#endif
