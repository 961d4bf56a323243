/* TEST_F, for <gputime/test.h>. Each thread gets a fixture of its own, and only the body is timed.
 *
 * A fixture is a zeroed struct, which passes as `self` through TEST_SETUP(Suite), the body and
 * TEST_TEARDOWN(Suite); or in C++, as in googletest, a class derived from testing::Test. */
#ifndef GPUTIME_FIXTURE_H
#define GPUTIME_FIXTURE_H

/* Whether any thread has skipped this test, or failed it fatally. */
GPUTIME_INLINE bool gputime_has_stopped(void) {
  return ((volatile gputime_test_record *)&__gputime_test_record)->stops;
}

/* A lone thread also hears of an ASSERT in a function that its TEST_SETUP called. */
GPUTIME_INLINE bool gputime_is_set_up(bool gave_up) {
  return !gave_up && !(gputime_thread_count() == 1 && gputime_has_stopped());
}

#ifdef __cplusplus
#define GPUTIME_FIXTURE(suite) suite /* It may be an alias, as for an instance of a template. */
#else
#define GPUTIME_FIXTURE(suite) struct suite
#endif
#define GPUTIME_SELF(suite) GPUTIME_UNUSED GPUTIME_FIXTURE(suite) * self
#define TEST_SETUP(suite)                                                      \
  GPUTIME_INLINE void GPUTIME_JOIN(gputime_setup$, suite)(GPUTIME_SELF(suite), \
                                                          GPUTIME_UNUSED bool *gputime_stopped)
#define TEST_TEARDOWN(suite) \
  GPUTIME_INLINE void GPUTIME_JOIN(gputime_teardown$, suite)(GPUTIME_SELF(suite))
#define GTEST_TEST_F(suite, name, ...) GPUTIME_TEST_F(suite, name, __VA_ARGS__)

#ifndef __cplusplus
#define GPUTIME_TEST_F(suite, name, ...)                                             \
  GPUTIME_INLINE void gputime_body$##suite##$##name(GPUTIME_SELF(suite));            \
  GPUTIME_JOIN(GPUTIME_DEFINE, __VA_OPT__(_WITH_OPTIONS))                            \
  (suite, name,                                                                      \
   GPUTIME_TIMED(struct suite gputime_fixture = {}; bool gputime_gave_up = false;    \
                 gputime_setup$##suite(&gputime_fixture, &gputime_gave_up);          \
                 bool gputime_ready = gputime_is_set_up(gputime_gave_up),            \
                 if (gputime_ready) gputime_body$##suite##$##name(&gputime_fixture), \
                 gputime_teardown$##suite(&gputime_fixture)),                        \
   __VA_ARGS__) GPUTIME_INLINE void gputime_body$##suite##$##name(GPUTIME_SELF(suite))
#else
struct gputime_absent;

namespace testing {

/* In CUDA and HIP, what a fixture defines must be __device__. */
class Test {
public:
  GPUTIME_DEVICE virtual ~Test() {}
  GPUTIME_DEVICE static void operator delete(void *) {} /* The destructor needs one. */

  /* These speak for all the test's threads. */
  GPUTIME_DEVICE static bool HasFatalFailure() { return record().fatal_failures; }
  GPUTIME_DEVICE static bool HasFailure() { return record().failures; }
  GPUTIME_DEVICE static bool IsSkipped() { return record().skips; }

  /* Only here so that a fixture's own can be refused: nothing would call them. */
  static gputime_absent *SetUpTestSuite(), *TearDownTestSuite(), *SetUpTestCase(),
      *TearDownTestCase();

protected:
  GPUTIME_DEVICE virtual void SetUp() {}
  GPUTIME_DEVICE virtual void TearDown() {}

private:
  GPUTIME_DEVICE static volatile gputime_test_record &record() { return __gputime_test_record; }
};

} // namespace testing

/* The base of a test's class. A struct's TEST_SETUP and TEST_TEARDOWN come to it as lambdas. */
template <class F, bool = __is_base_of(::testing::Test, F)> struct gputime_fixture_of : F {
  static char gputime_accept(gputime_absent *, gputime_absent *, gputime_absent *,
                             gputime_absent *);

  template <class Unused> GPUTIME_MEMBER bool gputime_set_up(Unused) {
    static_assert(sizeof gputime_accept(F::SetUpTestSuite(), F::TearDownTestSuite(),
                                        F::SetUpTestCase(),
                                        F::TearDownTestCase()) /* Use SetUp. */);
    F::SetUp();
    return !gputime_has_stopped();
  }
  template <class Unused> GPUTIME_MEMBER void gputime_tear_down(Unused) { F::TearDown(); }
  GPUTIME_MEMBER F *gputime_self() { return this; }
};

template <class F> struct gputime_fixture_of<F, false> {
  F gputime_struct = {};

  template <class SetUp> GPUTIME_MEMBER bool gputime_set_up(SetUp set_up) {
    bool gave_up = false;
    set_up(&gputime_struct, &gave_up);
    return gputime_is_set_up(gave_up);
  }
  template <class TearDown> GPUTIME_MEMBER void gputime_tear_down(TearDown tear_down) {
    tear_down(&gputime_struct);
  }
  GPUTIME_MEMBER F *gputime_self() { return &gputime_struct; }
};

/* Runs the body in a test's class, as GPUTIME_TIMED does. */
#define GPUTIME_TIMED_CLASS(suite, type)                                                   \
  GPUTIME_TIMED(type gputime_test{};                                                       \
                bool gputime_ready =                                                       \
                    gputime_test.gputime_set_up([](auto *gputime_f, bool *gputime_s) {     \
                      gputime_setup$##suite(gputime_f, gputime_s);                         \
                    }),                                                                    \
                if (gputime_ready) gputime_test.gputime_body(gputime_test.gputime_self()), \
                gputime_test.gputime_tear_down(                                            \
                    [](auto *gputime_f) { gputime_teardown$##suite(gputime_f); }))

#define GPUTIME_TEST_CLASS(suite, name)                                     \
  struct gputime_class$##suite##$##name final : gputime_fixture_of<suite> { \
    GPUTIME_MEMBER void gputime_body(GPUTIME_SELF(suite));                  \
  };
#define GPUTIME_CLASS_BODY(suite, name) \
  GPUTIME_MEMBER void gputime_class$##suite##$##name::gputime_body(GPUTIME_SELF(suite))

#define GPUTIME_TEST_F(suite, name, ...)                                                 \
  GPUTIME_TEST_CLASS(suite, name)                                                        \
  GPUTIME_JOIN(GPUTIME_DEFINE, __VA_OPT__(_WITH_OPTIONS))                                \
  (suite, name, GPUTIME_TIMED_CLASS(suite, gputime_class$##suite##$##name), __VA_ARGS__) \
      GPUTIME_CLASS_BODY(suite, name)
#endif

#endif
