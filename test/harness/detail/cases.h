/* TYPED_TEST and TEST_P, for <gputime/test.h>. One kernel serves all the cases of a test, and the
 * runner names them from the counts that <gputime/abi/test.h> describes. */
#ifndef GPUTIME_CASES_H
#define GPUTIME_CASES_H

/* A generator's size is worked out at compile time, and its values on the device. */
#if defined(GPUTIME_CUDA_DIALECT)
#define GPUTIME_CONSTEXPR constexpr __attribute__((host, device))
#else
#define GPUTIME_CONSTEXPR constexpr
#endif

/* Each generator has gputime_at<T>(index), and a size: gputime_count if its type tells that, and
 * otherwise gputime_size(). So only the arguments of Range() need be constants. */
template <class... V> struct gputime_values {
  static constexpr uint32_t gputime_count = 0;
};

template <class V, class... Rest> struct gputime_values<V, Rest...> {
  V first;
  gputime_values<Rest...> rest;
  static constexpr uint32_t gputime_count = 1 + sizeof...(Rest);

  GPUTIME_CONSTEXPR gputime_values(V value, Rest... others) : first(value), rest{others...} {}
  GPUTIME_CONSTEXPR uint32_t gputime_size() const { return gputime_count; }
  template <class T> GPUTIME_MEMBER T gputime_at(uint32_t index) const {
    if constexpr (sizeof...(Rest) != 0)
      if (index) return rest.template gputime_at<T>(index - 1);
    return static_cast<T>(first);
  }
};

template <class V, uint32_t count> struct gputime_array {
  const V *values;
  static constexpr uint32_t gputime_count = count;

  GPUTIME_CONSTEXPR uint32_t gputime_size() const { return count; }
  template <class T> GPUTIME_MEMBER T gputime_at(uint32_t index) const {
    return static_cast<T>(values[index]);
  }
};

/* It adds step by step, as googletest does, so that reals come out the same. */
template <class V, class Step> struct gputime_range {
  V begin, end;
  Step step;
  static constexpr uint32_t gputime_count = 0;

  GPUTIME_CONSTEXPR uint32_t gputime_size() const {
    uint32_t size = 0;
    for (V value = begin; value < end; value = static_cast<V>(value + step)) size++;
    return size;
  }
  template <class T> GPUTIME_MEMBER T gputime_at(uint32_t index) const {
    V value = begin;
    while (index--) value = static_cast<V>(value + step);
    return static_cast<T>(value);
  }
};

/* The value that the runner chose last. */
template <class T> GPUTIME_MEMBER T *gputime_param() {
  alignas(T) static char bytes[sizeof(T)];
  return reinterpret_cast<T *>(bytes);
}

template <class T, class Generator>
GPUTIME_MEMBER void gputime_choose(const Generator &generator, uint32_t index) {
  static_assert(__is_trivially_copyable(T), "a parameter must be trivially copyable");
  const T value = generator.template gputime_at<T>(index);
  __builtin_memcpy((void *)gputime_param<T>(), &value, sizeof value);
}

namespace testing {

template <class... T> struct Types {
  static constexpr uint32_t gputime_count = sizeof...(T);
};

template <class T> class WithParamInterface {
public:
  typedef T ParamType;
  GPUTIME_DEVICE static const T &GetParam() { return *gputime_param<T>(); }
};

template <class T> class TestWithParam : public Test, public WithParamInterface<T> {};

template <class... V> GPUTIME_CONSTEXPR gputime_values<V...> Values(V... values) {
  return {values...};
}

template <class V, size_t count>
GPUTIME_CONSTEXPR gputime_array<V, count> ValuesIn(const V (&values)[count]) {
  return {values};
}

template <class V, class Step = int>
GPUTIME_CONSTEXPR gputime_range<V, Step> Range(V begin, V end, Step step = 1) {
  return {begin, end, step};
}

GPUTIME_CONSTEXPR gputime_values<bool, bool> Bool() { return {false, true}; }

} // namespace testing

/* A lone type stands for a list of one. */
template <class T> struct gputime_types {
  typedef ::testing::Types<T> gputime_list;
};
template <class... T> struct gputime_types<::testing::Types<T...>> {
  typedef ::testing::Types<T...> gputime_list;
};

template <template <class> class Test, class... T>
GPUTIME_MEMBER void gputime_run_type(::testing::Types<T...>, uint32_t index) {
  uint32_t place = 0;
  (void)((place++ == index && (Test<T>::gputime_run(index), true)) || ...);
}

template <uint32_t count> struct gputime_cases {
  static_assert(count != 0, "there are no cases, so nothing would be tested");
  enum : uint32_t { gputime_count = count };
};
#define GPUTIME_CASES(id, ...) \
  GPUTIME_LIST uint32_t gputime_cases$##id = gputime_cases<(__VA_ARGS__)>::gputime_count

#define TYPED_TEST_SUITE(suite, ...) \
  typedef gputime_types<__VA_ARGS__>::gputime_list GPUTIME_JOIN(gputime_types$, suite)

#define TYPED_TEST(suite, name, ...) GPUTIME_TYPED_TEST(suite, name, __VA_ARGS__)
#define GPUTIME_TYPED_TEST(suite, name, ...)                                                  \
  template <class gputime_T>                                                                  \
  struct gputime_class$##suite##$##name final : gputime_fixture_of<suite<gputime_T>> {        \
    typedef gputime_T TypeParam;                                                              \
    typedef suite<gputime_T> TestFixture;                                                     \
    GPUTIME_MEMBER void gputime_body(TestFixture *);                                          \
    static GPUTIME_MEMBER bool gputime_run(uint32_t gputime_index) {                          \
      GPUTIME_TIMED_CLASS(suite, gputime_class$##suite##$##name)                              \
    }                                                                                         \
  };                                                                                          \
  GPUTIME_CASES(suite##$##name, gputime_types$##suite::gputime_count);                        \
  GPUTIME_TEST_KERNEL(suite##$##name, GPUTIME_LISTED(#suite "/#." #name), __VA_ARGS__) {      \
    gputime_run_type<gputime_class$##suite##$##name>(gputime_types$##suite{}, gputime_index); \
  }                                                                                           \
  template <class gputime_T>                                                                  \
  GPUTIME_MEMBER void gputime_class$##suite##$##name<gputime_T>::gputime_body(TestFixture *)

#define TEST_P(suite, name, ...) GPUTIME_TEST_P(suite, name, __VA_ARGS__)
#define GPUTIME_TEST_P(suite, name, ...)                                                          \
  GPUTIME_TEST_CLASS(suite, name)                                                                 \
  GPUTIME_INLINE bool gputime_timed$##suite##$##name(uint32_t gputime_index){GPUTIME_TIMED_CLASS( \
      suite,                                                                                      \
      gputime_class$##suite##$##name)} GPUTIME_TEST_KERNEL(suite##$##name,                        \
                                                           GPUTIME_LISTED(#suite "." #name "/#"), \
                                                           __VA_ARGS__) {                         \
    gputime_timed$##suite##$##name(gputime_index);                                                \
  }                                                                                               \
  GPUTIME_CLASS_BODY(suite, name)

#define INSTANTIATE_TEST_SUITE_P(prefix, suite, ...) GPUTIME_INSTANTIATE(prefix, suite, __VA_ARGS__)
#define GPUTIME_INSTANTIATE(prefix, suite, ...)                                         \
  GPUTIME_PLAIN_KERNEL void gputime_choose$##suite##$##prefix(uint32_t gputime_index) { \
    gputime_choose<suite::ParamType>(__VA_ARGS__, gputime_index);                       \
  }                                                                                     \
  GPUTIME_CASES(suite##$##prefix, decltype(__VA_ARGS__)::gputime_count                  \
                                      ? decltype(__VA_ARGS__)::gputime_count            \
                                      : (__VA_ARGS__).gputime_size())

#endif
