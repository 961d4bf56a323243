/* What the check macros expand to. Each evaluates its operands once, and goes further only if its
 * condition on them does not hold. Every word in these macros is one of ours, as
 * the program may have macros such as TRUE or EQ. */
#ifndef GPUTIME_VERDICT_H
#define GPUTIME_VERDICT_H

#if defined(__cplusplus) && __cplusplus < 201703L
#error "gputime's checks need C++17 or later"
#endif

#include <gputime/detail/compare.h>
#include <gputime/detail/lock_step.h>
#include <gputime/detail/report.h>

#define GPUTIME_NONE gputime_value_as(GPUTIME_KIND_NONE, 0)

/* Each starts the letter about a check that does not hold, from its operands. */
GPUTIME_OVERLOAD uint32_t gputime_report(uint32_t what, uint32_t line, const char *file,
                                         const char *source, gputime_value a, gputime_value b) {
  if (gputime_is_wide(a) || gputime_is_wide(b))
    return gputime_put(gputime_put(gputime_open_failure(what, line, file, source, 0, 0), a), b);
  return gputime_open_failure(what | (uint32_t)a.kind << 8 | (uint32_t)b.kind << 16, line, file,
                              source, a.bits, b.bits);
}

GPUTIME_OVERLOAD uint32_t gputime_report(uint32_t what, uint32_t line, const char *file,
                                         const char *source, gputime_value a, gputime_value b,
                                         gputime_value c) {
  return gputime_put(gputime_report(what, line, file, source, a, b), c);
}

GPUTIME_OVERLOAD uint32_t gputime_report(uint32_t what, uint32_t line, const char *file,
                                         const char *source, gputime_misses misses) {
  uint32_t at =
      gputime_report(what, line, file, source, misses.a, misses.b, gputime_value_of(misses.seen));
  at = gputime_put(gputime_put(at, gputime_value_of(misses.count)), gputime_value_of(misses.index));
  return gputime_put(at, misses.limit);
}

GPUTIME_HELPER bool gputime_is_true(gputime_value x) { return x.bits; }
GPUTIME_HELPER bool gputime_are_close(gputime_misses misses) { return !misses.count; }

/* In a set-up function, a parameter of this name hides it, and tells that thread to skip the body.
 */
enum { gputime_stopped };

GPUTIME_HELPER void gputime_end_report(uint32_t at, bool *stopped) {
  gputime_send_failure(at);
  if (stopped) *stopped = true;
}

#define GPUTIME_EXPECT_FLAG 0
#define GPUTIME_ASSERT_FLAG GPUTIME_FATAL
#define GPUTIME_EXPECT_MARK (bool *)0
#define GPUTIME_ASSERT_MARK (bool *)gputime_stopped
#define GPUTIME_EXPECT_LEAVE
#define GPUTIME_ASSERT_LEAVE \
  if (!GPUTIME_LIKELY(GPUTIME_AGAIN(gputime_holds))) return

/* If clang sees that an operand is undefined, it may take either branch, and drop what follows. A
 * register that holds nothing in particular will not hold this number. */
#ifdef GPUTIME_IMAGE
#define GPUTIME_SURELY(holds) \
  (gputime_opaque((holds) ? 0x5ca10000U + __LINE__ : 0) == 0x5ca10000U + __LINE__)
#else
#define GPUTIME_SURELY(holds) (holds)
#endif

/* GPUTIME_CHECK takes in brackets a declaration, which evaluates the operands, and the names that
 * it declares. `holds` is a condition on those. */
#define GPUTIME_OPEN(...) __VA_ARGS__

#ifdef __cplusplus
#define GPUTIME_MEMBER inline GPUTIME_DEVICE __attribute__((__always_inline__))

/* A letter that is open for the user's words. */
struct gputime_message {
  uint32_t at;

  GPUTIME_MEMBER gputime_message gputime_with() const { return *this; }
  GPUTIME_MEMBER gputime_message gputime_with(const char *text) const { return *this << text; }

  template <class T> GPUTIME_MEMBER gputime_message operator<<(T x) const {
    return {gputime_put(at, gputime_value_of(x))};
  }
  GPUTIME_MEMBER gputime_message operator<<(const char *text) const {
    return {gputime_put_text(at, text)};
  }
  GPUTIME_MEMBER gputime_message operator<<(char *text) const {
    return {gputime_put_text(at, text)};
  }
  GPUTIME_MEMBER gputime_message operator<<(char c) const {
    return {gputime_put_piece(at, GPUTIME_KIND_CHARACTER, (unsigned char)c)};
  }
};

/* An assignment binds less tightly than <<, so this gets the message when it is whole. */
struct gputime_sender {
  bool *stopped;
  GPUTIME_MEMBER void operator=(gputime_message message) const {
    gputime_end_report(message.at, stopped);
  }
};

/* Each is followed by what to do if a check does not hold. For the loop, see
 * <gputime/detail/lock_step.h>. */
#define GPUTIME_EXPECT_OTHERWISE
#ifdef __AMDGCN__
#define GPUTIME_UNLESS(form, holds)                                            \
  for (bool gputime_holds = holds, gputime_told = false;; gputime_told = true) \
    if (GPUTIME_LIKELY(gputime_holds) || gputime_told) {                       \
      form##_LEAVE;                                                            \
      break;                                                                   \
    } else
#else
#define GPUTIME_ASSERT_OTHERWISE return
#define GPUTIME_UNLESS(form, holds) \
  if (GPUTIME_LIKELY(holds)) {      \
  } else                            \
    form##_OTHERWISE
#endif

/* The switch also keeps a compiler from warning of an `if` around it. */
#define GPUTIME_CHECK(form, check, source, declare, holds, operands, ...)                         \
  switch (const GPUTIME_OPEN declare; 0)                                                          \
  case 0:                                                                                         \
  default:                                                                                        \
    GPUTIME_UNLESS(form, GPUTIME_SURELY(holds))                                                   \
  gputime_sender{form##_MARK} =                                                                   \
      gputime_message{                                                                            \
          gputime_report(check + form##_FLAG, __LINE__, __FILE__, source, GPUTIME_OPEN operands)} \
          .gputime_with(__VA_ARGS__)

/* The operands of a comparison. Most are two integers, for which nvcc is spared all the code that
 * it would otherwise inline and then fold away: that is four fifths of its time. */
struct gputime_operands {
  gputime_value a, b;
  template <unsigned orders> GPUTIME_MEMBER bool gputime_are() const {
    return gputime_is_in_order(a, b, orders);
  }
};

template <bool a_is_signed, bool b_is_signed> struct gputime_integers {
  uint64_t a, b;
  template <unsigned orders> GPUTIME_MEMBER bool gputime_are() const {
    if constexpr (a_is_signed && b_is_signed)
      return GPUTIME_ORDER((int64_t)a, (int64_t)b) & orders;
    else
      return (a_is_signed && (int64_t)a < 0   ? GPUTIME_BELOW
              : b_is_signed && (int64_t)b < 0 ? GPUTIME_ABOVE
                                              : GPUTIME_ORDER(a, b)) &
             orders;
  }
};

template <class T, class U> inline constexpr bool gputime_is_same = false;
template <class T> inline constexpr bool gputime_is_same<T, T> = true;
template <class T, class... U>
inline constexpr bool gputime_is_among = (gputime_is_same<T, U> || ...);
template <class T>
inline constexpr bool gputime_is_integer =
    gputime_is_among<T, int, long, long long, unsigned, unsigned long, unsigned long long>;

template <class A, class B> GPUTIME_HELPER auto gputime_operands_of(A a, B b) {
  if constexpr (gputime_is_integer<A> && gputime_is_integer<B>)
    return gputime_integers<((A)-1 < 1), ((B)-1 < 1)>{(uint64_t)a, (uint64_t)b};
  else
    return gputime_operands{gputime_value_of(a), gputime_value_of(b)};
}

GPUTIME_HELPER uint32_t gputime_report(uint32_t what, uint32_t line, const char *file,
                                       const char *source, gputime_operands x) {
  return gputime_report(what, line, file, source, x.a, x.b);
}

template <bool a_is_signed, bool b_is_signed>
GPUTIME_HELPER uint32_t gputime_report(uint32_t what, uint32_t line, const char *file,
                                       const char *source,
                                       gputime_integers<a_is_signed, b_is_signed> x) {
  constexpr uint32_t a = a_is_signed ? GPUTIME_KIND_SIGNED : GPUTIME_KIND_UNSIGNED,
                     b = b_is_signed ? GPUTIME_KIND_SIGNED : GPUTIME_KIND_UNSIGNED;
  return gputime_open_failure(what | a << 8 | b << 16, line, file, source, x.a, x.b);
}

#define GPUTIME_COMPARE(form, check, source, a, b, ...)                            \
  GPUTIME_CHECK(form, check, source, (auto gputime_x = gputime_operands_of(a, b)), \
                gputime_x.template gputime_are<check##_ORDERS>(), (gputime_x), __VA_ARGS__)

template <class A, class B>
GPUTIME_HELPER gputime_misses gputime_misses_of(const A &a, const B &b, uint64_t count, double rtol,
                                                double atol) {
  gputime_misses misses = {};
#pragma unroll 1
  for (uint64_t i = 0; i < count; i++)
    gputime_add_pair(&misses, gputime_value_of(a[i]), gputime_value_of(b[i]), rtol, atol);
  return misses;
}
#define GPUTIME_MISSES_OF gputime_misses_of
#else
/* The host formats it, as it does for any printf. */
GPUTIME_OUTLINE __attribute__((__format__(__printf__, 2, 3))) uint32_t
gputime_put_text_formatted(uint32_t at, const char *format, ...) {
  char text[1024] = "";
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  if (at) __builtin_vsnprintf(text, sizeof text, format, arguments);
  __builtin_va_end(arguments);
  return gputime_put_text(at, text);
}

/* A string that has no arguments after it is no format. */
#define GPUTIME_WORDS(text, ...) \
  gputime_put_text##__VA_OPT__(_formatted)(gputime_at, text __VA_OPT__(, ) __VA_ARGS__)

#define GPUTIME_CHECK(form, check, source, declare, holds, operands, ...)                         \
  do {                                                                                            \
    const GPUTIME_OPEN declare;                                                                   \
    const bool gputime_holds = GPUTIME_SURELY(holds);                                             \
    if (!GPUTIME_LIKELY(gputime_holds)) {                                                         \
      uint32_t gputime_at =                                                                       \
          gputime_report(check + form##_FLAG, __LINE__, __FILE__, source, GPUTIME_OPEN operands); \
      __VA_OPT__(gputime_at = GPUTIME_WORDS(__VA_ARGS__);)                                        \
      gputime_end_report(gputime_at, form##_MARK);                                                \
    }                                                                                             \
    form##_LEAVE;                                                                                 \
  } while (0)

#define GPUTIME_COMPARE(form, check, source, a, b, ...)                          \
  GPUTIME_CHECK_TWO(form, check, source, GPUTIME_OPERAND(a), GPUTIME_OPERAND(b), \
                    gputime_is_in_order(gputime_a, gputime_b, check##_ORDERS), __VA_ARGS__)

#define GPUTIME_MISSES_OF(a, b, count, rtol, atol)                                          \
  ({                                                                                        \
    const __auto_type gputime_a = a;                                                        \
    const __auto_type gputime_b = b;                                                        \
    const double gputime_rtol = rtol, gputime_atol = atol;                                  \
    gputime_misses gputime_found = {};                                                      \
    for (uint64_t gputime_i = 0, gputime_end = count; gputime_i < gputime_end; gputime_i++) \
      gputime_add_pair(&gputime_found, GPUTIME_OPERAND(gputime_a[gputime_i]),               \
                       GPUTIME_OPERAND(gputime_b[gputime_i]), gputime_rtol, gputime_atol);  \
    gputime_found;                                                                          \
  })
#endif

/* The orders of two operands under which each comparison holds. */
#define GPUTIME_CHECK_EQ_ORDERS GPUTIME_SAME
#define GPUTIME_CHECK_NE_ORDERS (GPUTIME_BELOW | GPUTIME_ABOVE | GPUTIME_UNORDERED)
#define GPUTIME_CHECK_LT_ORDERS GPUTIME_BELOW
#define GPUTIME_CHECK_LE_ORDERS (GPUTIME_BELOW | GPUTIME_SAME)
#define GPUTIME_CHECK_GT_ORDERS GPUTIME_ABOVE
#define GPUTIME_CHECK_GE_ORDERS (GPUTIME_ABOVE | GPUTIME_SAME)

#define GPUTIME_CHECK_TWO(form, check, source, a, b, holds, ...)                          \
  GPUTIME_CHECK(form, check, source, (gputime_value gputime_a = a, gputime_b = b), holds, \
                (gputime_a, gputime_b), __VA_ARGS__)

#define GPUTIME_TRUTH(form, check, source, x, ...)                                             \
  GPUTIME_CHECK_TWO(form, check, source, gputime_value_as(GPUTIME_KIND_BOOL, (bool)(x)),       \
                    GPUTIME_NONE, gputime_is_true(gputime_a) == (check == GPUTIME_CHECK_TRUE), \
                    __VA_ARGS__)
#define GPUTIME_STRINGS(form, check, fold_case, source, a, b, ...)                         \
  GPUTIME_CHECK_TWO(form, check, source, gputime_string_value(a), gputime_string_value(b), \
                    gputime_same_string(gputime_a, gputime_b, fold_case) ==                \
                        (check == GPUTIME_CHECK_EQ),                                       \
                    __VA_ARGS__)
#define GPUTIME_REALS(form, convert, source, a, b, ...)                                      \
  GPUTIME_CHECK_TWO(form, GPUTIME_CHECK_EQ, source, convert(GPUTIME_OPERAND(a)),             \
                    convert(GPUTIME_OPERAND(b)), gputime_almost_equal(gputime_a, gputime_b), \
                    __VA_ARGS__)
#define GPUTIME_SAY(form, check, ...)                                                        \
  GPUTIME_CHECK_TWO(form, check, "", GPUTIME_NONE, GPUTIME_NONE, gputime_is_true(gputime_a), \
                    __VA_ARGS__)
#define GPUTIME_NEAR(form, source, a, b, limit, ...)                                              \
  GPUTIME_CHECK(form, GPUTIME_CHECK_NEAR, source,                                                 \
                (gputime_value gputime_a = GPUTIME_OPERAND(a), gputime_b = GPUTIME_OPERAND(b),    \
                 gputime_c = GPUTIME_OPERAND(limit)),                                             \
                gputime_near(gputime_a, gputime_b, gputime_c), (gputime_a, gputime_b, gputime_c), \
                __VA_ARGS__)
#define GPUTIME_ALLCLOSE(form, source, a, b, count, rtol, atol, ...)                     \
  GPUTIME_CHECK(form, GPUTIME_CHECK_ALLCLOSE, source,                                    \
                (gputime_misses gputime_m = GPUTIME_MISSES_OF(a, b, count, rtol, atol)), \
                gputime_are_close(gputime_m), (gputime_m), __VA_ARGS__)

#endif
