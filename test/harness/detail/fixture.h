/* TEST_F(Suite, Name), for <gputime/test.h>: a TEST with a fixture, whose type is named Suite. Each
 * thread gets a fixture of its own, and only the body is timed.
 *
 * A fixture may be a struct. It starts zeroed, and TEST_SETUP(Suite), the body and
 * TEST_TEARDOWN(Suite) each get a pointer to it as `self`. In C++ it may instead be a class derived
 * from testing::Test, as in googletest. A fatal failure or a skip in the set-up leaves out the
 * body, but not the tear-down. */
#ifndef GPUTIME_FIXTURE_H
#define GPUTIME_FIXTURE_H

/* Whether any thread has skipped this test, or failed it fatally. */
GPUTIME_INLINE bool gputime_has_stopped(void) {
  return ((volatile gputime_test_record *)&__gputime_test_record)->stops;
}

/* Whether a thread should run the body. `gave_up` tells of an ASSERT in its TEST_SETUP itself. One
 * in a function that was called from there shows only in the record that all threads share, so only
 * a lone thread can take that as its own. */
GPUTIME_INLINE bool gputime_is_set_up(bool gave_up) {
  return !gave_up && !(gputime_thread_count() == 1 && gputime_has_stopped());
}

#ifdef __cplusplus
#define GPUTIME_FIXTURE(suite) suite /* It may be an alias, as for an instance of a template. */
#else
#define GPUTIME_FIXTURE(suite) struct suite
#endif
#define GPUTIME_SELF(suite) GPUTIME_UNUSED GPUTIME_FIXTURE(suite) * self

/* Each is followed by a function's body. A struct needs both, before its first TEST_F. */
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
/* No user's function returns this, so it tells our placeholders below from their own. */
struct gputime_absent;

namespace testing {

/* The base of a fixture class, as in googletest. In CUDA and HIP, the fixture's own functions must
 * be
 * __device__. */
class Test {
public:
  GPUTIME_DEVICE virtual ~Test() {}
  GPUTIME_DEVICE static void operator delete(void *) {} /* The destructor needs one. */

  /* Each is true if it is so for any of the test's threads. */
  GPUTIME_DEVICE static bool HasFatalFailure() { return record().fatal_failures; }
  GPUTIME_DEVICE static bool HasFailure() { return record().failures; }
  GPUTIME_DEVICE static bool IsSkipped() { return record().skips; }

  /* Nothing calls these. They are declared so that a fixture which has its own fails to compile. */
  static gputime_absent *SetUpTestSuite(), *TearDownTestSuite(), *SetUpTestCase(),
      *TearDownTestCase();

protected:
  /* Each thread calls these, before and after the body. */
  GPUTIME_DEVICE virtual void SetUp() {}
  GPUTIME_DEVICE virtual void TearDown() {}

private:
  GPUTIME_DEVICE static volatile gputime_test_record &record() { return __gputime_test_record; }
};

} // namespace testing

/* The base of a test's class, which hides whether its fixture F is a class or a struct.
 * gputime_set_up() returns whether to run the body. It and gputime_tear_down() take lambdas that
 * call TEST_SETUP and TEST_TEARDOWN, which only the version for a struct instantiates. */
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

/* The GPUTIME_TIMED for a test whose class is `type`. */
#define GPUTIME_TIMED_CLASS(suite, type)                                                   \
  GPUTIME_TIMED(type gputime_test{};                                                       \
                bool gputime_ready =                                                       \
                    gputime_test.gputime_set_up([](auto *gputime_f, bool *gputime_s) {     \
                      gputime_setup$##suite(gputime_f, gputime_s);                         \
                    }),                                                                    \
                if (gputime_ready) gputime_test.gputime_body(gputime_test.gputime_self()), \
                gputime_test.gputime_tear_down(                                            \
                    [](auto *gputime_f) { gputime_teardown$##suite(gputime_f); }))

/* A test's class, and the start of the member function that is its body. */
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
