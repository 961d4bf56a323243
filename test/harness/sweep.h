/* One benchmark for each of several values. <gputime/test.h> includes this. */
#ifndef GPUTIME_SWEEP_H
#define GPUTIME_SWEEP_H

#include <gputime/bench.h>

/* BENCH_SWEEP(Suite, Name, OPTIONS, values...) { ... } makes the benchmark Suite.Name/VALUE for
 * each of up to 64 integers. OPTIONS(value) gives its options, and BENCH_PARAM is the value: a
 * constant, which in C++ may also be a template's argument. */
#define BENCH_SWEEP(suite, name, options, ...) \
  GPUTIME_NAMED_SWEEP(suite, name, options, __VA_ARGS__)
#define GPUTIME_NAMED_SWEEP(suite, name, options, ...) \
  GPUTIME_SWEEP($##suite##$##name, #suite "." #name, options, __VA_ARGS__)
#define BENCH_PARAM gputime_param

/* All the values share one body, which takes the value as a parameter. */
#ifdef __cplusplus
#define GPUTIME_SWEPT_BODY(id) \
  template <int64_t gputime_param> GPUTIME_INLINE void gputime_body$##id(GPUTIME_BENCH_STATE)
#define GPUTIME_RUN_SWEPT(id, value) gputime_body$##id<(value)>(gputime_state)
#else
#define GPUTIME_SWEPT_BODY(id)                               \
  GPUTIME_INLINE void gputime_body$##id(GPUTIME_BENCH_STATE, \
                                        GPUTIME_UNUSED const int64_t gputime_param)
#define GPUTIME_RUN_SWEPT(id, value) gputime_body$##id(gputime_state, value)
#endif

#define GPUTIME_SWEEP(id, name, options, ...)                                \
  GPUTIME_SWEPT_BODY(id);                                                    \
  GPUTIME_SCAN_64(GPUTIME_SWEEP_STEP(id, id##$, name, options, __VA_ARGS__)) \
  GPUTIME_SWEPT_BODY(id)

/* Defines the benchmark for the first value, and repeats for the rest. A macro cannot call itself,
 * so each step ends with a call that expands only when the output is scanned again, which
 * GPUTIME_SCAN_64 does often enough. Each step makes `id` unique by appending an underscore. */
#define GPUTIME_SWEEP_STEP(body, id, name, options, value, ...)           \
  GPUTIME_BENCH(id, name, GPUTIME_RUN_SWEPT(body, value),                 \
                GPUTIME_WITH_PARAM((value), options(((int64_t)(value))))) \
  __VA_OPT__(GPUTIME_NEXT_STEP GPUTIME_PARENTHESES(body, id##_, name, options, __VA_ARGS__))
#define GPUTIME_WITH_PARAM(value, ...) __VA_ARGS__ __VA_OPT__(, ).swept = true, .param = value
#define GPUTIME_NEXT_STEP() GPUTIME_SWEEP_STEP
#define GPUTIME_PARENTHESES ()
#define GPUTIME_SCAN_64(...) GPUTIME_SCAN_16(GPUTIME_SCAN_16(GPUTIME_SCAN_16(__VA_ARGS__)))
#define GPUTIME_SCAN_16(...) \
  GPUTIME_SCAN_4(GPUTIME_SCAN_4(GPUTIME_SCAN_4(GPUTIME_SCAN_4(__VA_ARGS__))))
#define GPUTIME_SCAN_4(...) GPUTIME_SCAN(GPUTIME_SCAN(GPUTIME_SCAN(GPUTIME_SCAN(__VA_ARGS__))))
#define GPUTIME_SCAN(...) __VA_ARGS__

#endif
