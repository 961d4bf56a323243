/* Benchmarks that run on the device. <gputime/test.h> includes this. See docs/profiling.md. */
#ifndef GPUTIME_BENCH_H
#define GPUTIME_BENCH_H

#include <gputime.h>
#include <gputime/expect.h>

/* One thread's state during one sample. */
typedef struct gputime_bench {
  uint32_t rounds, unroll;   /* Their product is the number of iterations. */
  uint32_t kept, salt, zero; /* No compiler can see that the last two are 0. */
  uint32_t loops;            /* How many have ended. One that `break` ended counts twice. */
  bool in_body;              /* Costs nothing: with no `break`, it is false wherever it is read. */
  gputime_stamp start, stop;
} gputime_bench;

/* ptxas removes an empty asm statement and all that fed it, and a store would cost 20 cycles. So a
 * value is kept by folding it into a word that is stored at the end. */
GPUTIME_INLINE void gputime_bench_keep(gputime_bench *bench, const uint32_t *words, size_t count) {
  uint32_t kept = bench->kept;
#pragma unroll
  for (size_t i = 0; i < count; i++) kept ^= words[i];
  __asm__ volatile("" : "+" GPUTIME_ARCH_REGISTER(kept) : : "memory");
  bench->kept = kept;
}

GPUTIME_INLINE void gputime_bench_hide(gputime_bench *bench, uint32_t *words, size_t count) {
  uint32_t salt = bench->salt + bench->zero;
  __asm__ volatile("" : "+" GPUTIME_ARCH_REGISTER(salt));
  bench->salt = salt;
#pragma unroll
  for (size_t i = 0; i < count; i++) words[i] ^= salt;
}

#define GPUTIME_ON_WORDS(function, ...)                                \
  auto gputime_copy = (__VA_ARGS__);                                   \
  uint32_t gputime_words[(sizeof gputime_copy + 3) / 4] = {};          \
  __builtin_memcpy(gputime_words, &gputime_copy, sizeof gputime_copy); \
  function(gputime_state, gputime_words, sizeof gputime_words / 4)

/* Makes the compiler work the value out, though nothing uses it. */
#define BENCH_KEEP(...)                                \
  do {                                                 \
    GPUTIME_ON_WORDS(gputime_bench_keep, __VA_ARGS__); \
  } while (0)

/* Gives the value back as one that the compiler takes to be new each time. */
#define BENCH_HIDE(...)                                                  \
  ({                                                                     \
    GPUTIME_ON_WORDS(gputime_bench_hide, __VA_ARGS__);                   \
    __builtin_memcpy(&gputime_copy, gputime_words, sizeof gputime_copy); \
    gputime_copy;                                                        \
  })

GPUTIME_INLINE bool gputime_bench_start(gputime_bench *bench) {
  bench->start = gputime_stopwatch_start();
  return true;
}

/* Keeps the loop's own work out of the body's shadow, so that it costs what it does when empty. */
GPUTIME_INLINE void gputime_bench_end_round(gputime_bench *bench) {
  uint32_t word = gputime_arch_barrier_word();
  gputime_bench_keep(bench, &word, 1);
}

GPUTIME_INLINE bool gputime_bench_stop(gputime_bench *bench) {
  bench->stop = gputime_stopwatch_stop();
  bench->loops += 1 + bench->in_body;
  return false;
}

/* The statement after it is what a benchmark times. */
// clang-format off
#define BENCH_LOOP                                                          \
  for (bool gputime_timing = gputime_bench_start(gputime_state);            \
       gputime_timing;                                                      \
       gputime_timing = gputime_bench_stop(gputime_state))                  \
    _Pragma("unroll 1")                                                     \
    for (uint32_t gputime_left = gputime_state->rounds;                     \
         gputime_left && !gputime_state->in_body;                           \
         gputime_bench_end_round(gputime_state), gputime_left--)            \
      _Pragma("unroll")                                                     \
      for (uint32_t gputime_turn = 0;                                       \
           (gputime_state->in_body = gputime_turn < gputime_state->unroll); \
           gputime_turn++)
// clang-format on

GPUTIME_INLINE void gputime_bench_finish(const gputime_bench *bench, gputime_bench_record *record) {
  if (bench->kept == ~bench->zero) record->kept = bench->kept;
  if (bench->loops != 1) record->strayed = true;
  if (bench->loops != 1 || !gputime_first_lane()) return;
  gputime_extend_test(bench->start, bench->stop);
  if (!gputime_thread_index()) record->first = gputime_stopwatch_between(bench->start, bench->stop);
}

/* BENCH(Suite, Name) { ... BENCH_LOOP { ... } ... }, with a launch shape as for TEST(). */
#define BENCH(suite, name, ...) GPUTIME_NAMED_BENCH(suite, name, __VA_ARGS__)
#define GPUTIME_NAMED_BENCH(suite, name, ...) \
  GPUTIME_BENCH($##suite##$##name, #suite "." #name, __VA_ARGS__)
#define GPUTIME_BENCH(id, name, ...)                                                           \
  GPUTIME_INLINE void gputime_body$##id(gputime_bench *gputime_state);                         \
  GPUTIME_TEST_LIST(id, name "\0" GPUTIME_LINE "\0" __FILE__, __VA_ARGS__);                    \
  GPUTIME_PLAIN_KERNEL void gputime_kernel$##id(gputime_bench_record *record, uint32_t rounds, \
                                                uint32_t unroll, uint32_t zero) {              \
    gputime_bench bench = {rounds, 1, 0, zero, zero, 0, false, {0, 0}, {0, 0}};                \
    gputime_bench *gputime_state = &bench;                                                     \
    if (unroll == 0) {                                                                         \
      BENCH_LOOP {}                                                                            \
    } else if (unroll == 1) {                                                                  \
      gputime_body$##id(&bench);                                                               \
    } else {                                                                                   \
      bench.unroll = GPUTIME_BENCH_UNROLL;                                                     \
      gputime_body$##id(&bench);                                                               \
    }                                                                                          \
    gputime_bench_finish(&bench, record);                                                      \
  }                                                                                            \
  GPUTIME_INLINE void gputime_body$##id(__attribute__((__unused__)) gputime_bench *gputime_state)

#endif
