/* googletest's assertions. EXPECT_* goes on after a failure; ASSERT_* returns from the function. */
#ifndef GPUTIME_EXPECT_H
#define GPUTIME_EXPECT_H

#include <gputime/detail/mailbox.h>
#include <gputime/value.h>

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

/* `holds` sees the operands, each evaluated once, as gputime_a, gputime_b and gputime_c. */
#define GPUTIME_CHECK(form, check, source, a, b, c, holds)                                \
  do {                                                                                    \
    const gputime_value gputime_a = a, gputime_b = b, gputime_c = c;                      \
    if (GPUTIME_LIKELY(holds)) break;                                                     \
    gputime_report(GPUTIME_CHECK_##check, GPUTIME_STOPS_##form, __FILE__,                 \
                   GPUTIME_LINE "\0" source, sizeof(GPUTIME_LINE "\0" source), gputime_a, \
                   gputime_b, gputime_c);                                                 \
    GPUTIME_LEAVE_##form;                                                                 \
  } while (0)
#define GPUTIME_STOPS_EXPECT false
#define GPUTIME_STOPS_ASSERT true
#define GPUTIME_LEAVE_EXPECT (void)0
#define GPUTIME_LEAVE_ASSERT             \
  gputime_mark((bool *)gputime_stopped); \
  return
#define GPUTIME_NONE gputime_value_as(GPUTIME_KIND_NONE, 0)

#define GPUTIME_HOLDS_EQ gputime_equal(gputime_a, gputime_b)
#define GPUTIME_HOLDS_NE !GPUTIME_HOLDS_EQ
#define GPUTIME_HOLDS_LT gputime_below(gputime_a, gputime_b)
#define GPUTIME_HOLDS_GT gputime_below(gputime_b, gputime_a)
#define GPUTIME_HOLDS_LE (GPUTIME_HOLDS_LT || GPUTIME_HOLDS_EQ)
#define GPUTIME_HOLDS_GE (GPUTIME_HOLDS_GT || GPUTIME_HOLDS_EQ)

#define GPUTIME_COMPARE(form, check, source, a, b)                                         \
  GPUTIME_CHECK(form, check, source, GPUTIME_OPERAND(a), GPUTIME_OPERAND(b), GPUTIME_NONE, \
                GPUTIME_HOLDS_##check)
#define GPUTIME_TRUTH(form, check, source, x, wanted)                                              \
  GPUTIME_CHECK(form, check, source, gputime_value_as(GPUTIME_KIND_BOOL, (bool)(x)), GPUTIME_NONE, \
                GPUTIME_NONE, gputime_a.bits == (wanted))
#define GPUTIME_STRINGS(form, check, source, a, b, fold_case, wanted)                  \
  GPUTIME_CHECK(form, check, source, gputime_string_value(a), gputime_string_value(b), \
                GPUTIME_NONE, gputime_same_string(gputime_a, gputime_b, fold_case) == (wanted))
#define GPUTIME_REALS(form, type, source, a, b)                                             \
  GPUTIME_CHECK(form, EQ, source, gputime_value_of((type)(a)), gputime_value_of((type)(b)), \
                GPUTIME_NONE, gputime_almost_equal(gputime_a, gputime_b))
#define GPUTIME_NEAR(form, source, a, b, limit)                             \
  GPUTIME_CHECK(form, NEAR, source, GPUTIME_OPERAND(a), GPUTIME_OPERAND(b), \
                GPUTIME_OPERAND(limit), gputime_near(gputime_a, gputime_b, gputime_c))
#define GPUTIME_SAY(form, check, message) \
  GPUTIME_CHECK(form, check, "", gputime_string_value(message), GPUTIME_NONE, GPUTIME_NONE, false)

#define EXPECT_TRUE(...) GPUTIME_TRUTH(EXPECT, TRUE, #__VA_ARGS__, (__VA_ARGS__), true)
#define EXPECT_FALSE(...) GPUTIME_TRUTH(EXPECT, FALSE, #__VA_ARGS__, (__VA_ARGS__), false)
#define EXPECT_EQ(a, b) GPUTIME_COMPARE(EXPECT, EQ, #a "\0" #b, a, b)
#define EXPECT_NE(a, b) GPUTIME_COMPARE(EXPECT, NE, #a "\0" #b, a, b)
#define EXPECT_LT(a, b) GPUTIME_COMPARE(EXPECT, LT, #a "\0" #b, a, b)
#define EXPECT_LE(a, b) GPUTIME_COMPARE(EXPECT, LE, #a "\0" #b, a, b)
#define EXPECT_GT(a, b) GPUTIME_COMPARE(EXPECT, GT, #a "\0" #b, a, b)
#define EXPECT_GE(a, b) GPUTIME_COMPARE(EXPECT, GE, #a "\0" #b, a, b)
#define EXPECT_STREQ(a, b) GPUTIME_STRINGS(EXPECT, EQ, #a "\0" #b, a, b, false, true)
#define EXPECT_STRNE(a, b) GPUTIME_STRINGS(EXPECT, NE, #a "\0" #b, a, b, false, false)
#define EXPECT_STRCASEEQ(a, b) GPUTIME_STRINGS(EXPECT, EQ, #a "\0" #b, a, b, true, true)
#define EXPECT_STRCASENE(a, b) GPUTIME_STRINGS(EXPECT, NE, #a "\0" #b, a, b, true, false)
#define EXPECT_FLOAT_EQ(a, b) GPUTIME_REALS(EXPECT, float, #a "\0" #b, a, b)
#define EXPECT_DOUBLE_EQ(a, b) GPUTIME_REALS(EXPECT, double, #a "\0" #b, a, b)
#define EXPECT_NEAR(a, b, limit) GPUTIME_NEAR(EXPECT, #a "\0" #b "\0" #limit, a, b, limit)

#define ASSERT_TRUE(...) GPUTIME_TRUTH(ASSERT, TRUE, #__VA_ARGS__, (__VA_ARGS__), true)
#define ASSERT_FALSE(...) GPUTIME_TRUTH(ASSERT, FALSE, #__VA_ARGS__, (__VA_ARGS__), false)
#define ASSERT_EQ(a, b) GPUTIME_COMPARE(ASSERT, EQ, #a "\0" #b, a, b)
#define ASSERT_NE(a, b) GPUTIME_COMPARE(ASSERT, NE, #a "\0" #b, a, b)
#define ASSERT_LT(a, b) GPUTIME_COMPARE(ASSERT, LT, #a "\0" #b, a, b)
#define ASSERT_LE(a, b) GPUTIME_COMPARE(ASSERT, LE, #a "\0" #b, a, b)
#define ASSERT_GT(a, b) GPUTIME_COMPARE(ASSERT, GT, #a "\0" #b, a, b)
#define ASSERT_GE(a, b) GPUTIME_COMPARE(ASSERT, GE, #a "\0" #b, a, b)
#define ASSERT_STREQ(a, b) GPUTIME_STRINGS(ASSERT, EQ, #a "\0" #b, a, b, false, true)
#define ASSERT_STRNE(a, b) GPUTIME_STRINGS(ASSERT, NE, #a "\0" #b, a, b, false, false)
#define ASSERT_STRCASEEQ(a, b) GPUTIME_STRINGS(ASSERT, EQ, #a "\0" #b, a, b, true, true)
#define ASSERT_STRCASENE(a, b) GPUTIME_STRINGS(ASSERT, NE, #a "\0" #b, a, b, true, false)
#define ASSERT_FLOAT_EQ(a, b) GPUTIME_REALS(ASSERT, float, #a "\0" #b, a, b)
#define ASSERT_DOUBLE_EQ(a, b) GPUTIME_REALS(ASSERT, double, #a "\0" #b, a, b)
#define ASSERT_NEAR(a, b, limit) GPUTIME_NEAR(ASSERT, #a "\0" #b "\0" #limit, a, b, limit)

/* Each takes an optional string literal. */
#define ADD_FAILURE(...) GPUTIME_SAY(EXPECT, FAIL, "" __VA_ARGS__)
#define FAIL(...) GPUTIME_SAY(ASSERT, FAIL, "" __VA_ARGS__)
#define GTEST_SKIP(...) GPUTIME_SAY(ASSERT, SKIP, "" __VA_ARGS__)
#define SUCCEED() ((void)0)

#endif
