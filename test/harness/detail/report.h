/* Tells the host of a failed check, in the letter that <gputime/abi/failure.h> describes.
 *
 * This code joins users' tuned kernels, so it needs few registers, no stack and no lock. The whole
 * state of an open letter is one word, `at`: the offset of its next byte from the first failure
 * slot. It is 0 for a failure that is counted but not shown, and the functions then do nothing. */
#ifndef GPUTIME_REPORT_H
#define GPUTIME_REPORT_H

#include <gputime/abi/test.h>
#include <gputime/detail/compare.h>
#include <gputime/detail/mailbox.h>
#include <gputime/detail/watched.h>

#if defined(__HIP__) && defined(GPUTIME_WATCH_FILE) && !defined(__CLANG_RDC__)
/* Each file is a module, and the host can tell them apart only if their variables are static. */
static __attribute__((device)) gputime_test_record __gputime_test_record;
#else
GPUTIME_GLOBAL gputime_test_record __gputime_test_record = {};
#endif

#ifdef GPUTIME_WATCH_FILE
GPUTIME_WATCH_FILE(__gputime_test_record)
#endif

/* 1 in what `gputime cc` builds, where the runner reads and answers each letter at once. In a
 * user's own program nobody does: letters stay in a log until the host collects them. */
#if defined(GPUTIME_IMAGE) || defined(GPUTIME_FOR_RUNNER)
#define GPUTIME_IS_ANSWERED 1
#else
#define GPUTIME_IS_ANSWERED 0
#endif

/* The first failure slot. It is null in a user's program that has no gputime_watch. */
GPUTIME_INLINE gputime_slot *gputime_failure_slots(void) {
  return GPUTIME_IS_ANSWERED ? (gputime_slot *)__gputime_mailbox_v2 + GPUTIME_SLOTS
                             : (gputime_slot *)__gputime_test_record.log;
}

/* Hands a slot to the host by writing its state. Returns the host's answer if `waits`, else 0. */
GPUTIME_INLINE uint32_t gputime_post(gputime_slot *slot, uint32_t state, bool waits) {
  uint64_t answer = 0;
  gputime_arch_release(&slot->state, state);
  while (waits && (uint32_t)(answer = gputime_arch_acquire(&slot->state))) gputime_arch_nap(0);
  return (uint32_t)(answer >> 32);
}

/* The same for the failure slot that `at` points into. */
GPUTIME_INLINE void gputime_post_failure(uint32_t at, uint32_t state) {
  uint32_t index = at / (uint32_t)sizeof(gputime_slot);
  gputime_post(gputime_failure_slots() + index, state, GPUTIME_IS_ANSWERED);
}

/* Appends a byte for the kind, and then the eight of `bits` or, for a string, the text that `bits`
 * points to. Returns the new `at`. When the slot is full, the runner empties it; in a log, the rest
 * of the letter is lost. */
GPUTIME_RARE uint32_t gputime_put_piece(uint32_t at, enum gputime_kind kind, uint64_t bits) {
  if (!at || kind == GPUTIME_KIND_NONE) return at;
  bool is_text = kind == GPUTIME_KIND_STRING && bits;
  char byte = (char)(kind == GPUTIME_KIND_STRING && !bits ? GPUTIME_KIND_POINTER : kind);
#pragma unroll 1
  for (int left = 8;; left--) {
    ((volatile char *)gputime_failure_slots())[at] = byte;
    if ((at + 1) % sizeof(gputime_slot)) {
      at++;
    } else if (GPUTIME_IS_ANSWERED) {
      gputime_post_failure(at, GPUTIME_SLOT_WORDS | GPUTIME_MORE);
      at -= GPUTIME_SLOT_WORDS * 8 - 1;
    }
    if (is_text ? !byte : !left) return at;
    byte = is_text ? *(const char *)bits : (char)bits;
    bits = is_text ? bits + 1 : bits >> 8;
  }
}

/* Append a value, and a string that may be null. */
GPUTIME_INLINE uint32_t gputime_put(uint32_t at, gputime_value x) {
  at = gputime_put_piece(at, x.kind, x.bits);
  return gputime_is_wide(x) ? gputime_put_piece(at, GPUTIME_KIND_UNSIGNED, x.high) : at;
}

GPUTIME_INLINE uint32_t gputime_put_text(uint32_t at, const char *text) {
  return gputime_put_piece(at, GPUTIME_KIND_STRING, (uint64_t)text);
}

/* Ends a letter and hands it to the host. */
GPUTIME_RARE void gputime_send_failure(uint32_t at) {
  if (!at) return;
  ((volatile char *)gputime_failure_slots())[at] = GPUTIME_KIND_NONE;
  gputime_post_failure(at, at % sizeof(gputime_slot) / 8);
}

/* Stops the kernel, so that a failure with no log to go to is still noticed. CUDA's assert names
 * the place, but a call to it would make ptxas ignore setmaxnreg. */
GPUTIME_INLINE void gputime_fail_unwatched(const char *file, uint32_t line) {
  (void)file, (void)line;
#define GPUTIME_UNWATCHED "a check, whose values a gputime_watch would have kept"
#if defined(__CUDACC_RTC__) && !defined(GPUTIME_HAS_SETMAXNREG)
  __assertfail(GPUTIME_UNWATCHED, file, line, "", 1);
#elif defined(__NVCC__) && defined(__CUDA_ARCH__) && !defined(GPUTIME_HAS_SETMAXNREG)
  __assert_fail(GPUTIME_UNWATCHED, file, line, "");
#elif defined(__CUDACC__)
  __asm__ volatile("trap;");
#else
  __builtin_trap();
#endif
}

/* Counts a failure or a skip. Returns the slot for its letter, or GPUTIME_FAILURE_SLOTS if enough
 * have been shown. `what` is a gputime_check, perhaps with GPUTIME_FATAL. */
GPUTIME_INLINE uint32_t gputime_count_failure(uint32_t what) {
  gputime_test_record *record = &__gputime_test_record;
  if (what & GPUTIME_FATAL) gputime_arch_add(&record->stops, 1);
  if (what % GPUTIME_FATAL == GPUTIME_CHECK_SKIP)
    return gputime_arch_add(&record->skips, 1) ? GPUTIME_FAILURE_SLOTS : GPUTIME_SKIP_SLOT;
  bool is_first_fatal = what & GPUTIME_FATAL && !gputime_arch_add(&record->fatal_failures, 1);
  uint64_t number = gputime_arch_add(&record->failures, 1);
  /* A lone thread waits for each answer, so it can use the same slots over and over. */
  bool is_alone = GPUTIME_IS_ANSWERED && gputime_thread_count() == 1;
  if (number < (is_alone ? GPUTIME_FAILURES_SHOWN_ALONE : GPUTIME_FAILURES_SHOWN_IN_GRID))
    return (uint32_t)number % GPUTIME_FAILURES_SHOWN_IN_GRID;
  return is_first_fatal ? GPUTIME_FATAL_SLOT : GPUTIME_FAILURE_SLOTS;
}

#define GPUTIME_PAIR(low, high) ((uint64_t)(high) << 32 | (low))

/* A flag for `what` below: no message follows, so send the letter at once. That halves the calls in
 * a check, which are most of what ptxas spends its time on. A C++ check cannot use it, since it
 * does not know whether `<<` follows. */
#ifdef __cplusplus
#define GPUTIME_NO_MESSAGE 0U
#else
#define GPUTIME_NO_MESSAGE (1U << 24)
#endif

GPUTIME_INLINE uint32_t gputime_send_unless_message(uint32_t what, uint32_t at) {
  if (what & GPUTIME_NO_MESSAGE) gputime_send_failure(at);
  return at;
}

#define GPUTIME_KINDS(a, b) ((unsigned)(a) << 8 | (unsigned)(b) << 16)

/* Counts a failure, starts its letter and returns `at`. `what` is the sum of a gputime_check, any
 * flags, and the GPUTIME_KINDS of the values `a` and `b`, which are left out if they have none.
 * `source` has the operands as the user wrote them. */
GPUTIME_RARE uint32_t gputime_report_failure(uint32_t what, uint32_t line, const char *file,
                                             const char *source, uint64_t a, uint64_t b) {
  /* Under the runner assert() calls this function, so there nvcc -G would see a recursion. */
#if !GPUTIME_IS_ANSWERED
  if (!gputime_failure_slots()) gputime_fail_unwatched(file, line);
#endif
  uint32_t slot = gputime_count_failure(what & 0xff);
  if (slot == GPUTIME_FAILURE_SLOTS) return 0;
  volatile uint64_t *words = gputime_failure_slots()[slot].words;
  gputime_position p = gputime_thread_position();
  words[0] = GPUTIME_FAILURE;
  words[2] = GPUTIME_PAIR(what & 0xff, line);
  words[3] = GPUTIME_PAIR(p.block[0], p.block[1]);
  words[4] = GPUTIME_PAIR(p.block[2], p.thread[0]);
  words[5] = GPUTIME_PAIR(p.thread[1], p.thread[2]);
  words[6] = GPUTIME_PAIR(p.shape.blocks[0], p.shape.blocks[1]);
  words[7] = GPUTIME_PAIR(p.shape.blocks[2], p.shape.threads[0]);
  words[8] = GPUTIME_PAIR(p.shape.threads[1], p.shape.threads[2]);
  uint32_t at = slot * (uint32_t)sizeof(gputime_slot) + 10 * 8; /* Past the state and 9 words. */
  at = gputime_put_text(gputime_put_text(at, file), source);
  at = gputime_put_piece(at, (enum gputime_kind)(what >> 8 & 0xff), a);
  at = gputime_put_piece(at, (enum gputime_kind)(what >> 16 & 0xff), b);
  return gputime_send_unless_message(what, at);
}

/* Each does as gputime_report_failure() does, with the values that one family of checks shows. */
GPUTIME_HELPER uint32_t gputime_report_two(uint32_t what, uint32_t line, const char *file,
                                           const char *source, GPUTIME_PARAMETERS(a),
                                           GPUTIME_PARAMETERS(b)) {
  if (a_kind < GPUTIME_KIND_WIDE_SIGNED && b_kind < GPUTIME_KIND_WIDE_SIGNED)
    return gputime_report_failure(what + GPUTIME_KINDS(a_kind, b_kind), line, file, source, a_bits,
                                  b_bits);
  uint32_t at = gputime_report_failure(what & ~GPUTIME_NO_MESSAGE, line, file, source, 0, 0);
  at = gputime_put(gputime_put(at, GPUTIME_VALUE(a)), GPUTIME_VALUE(b));
  return gputime_send_unless_message(what, at);
}

GPUTIME_HELPER uint32_t gputime_report_three(uint32_t what, uint32_t line, const char *file,
                                             const char *source, GPUTIME_PARAMETERS(a),
                                             GPUTIME_PARAMETERS(b), GPUTIME_PARAMETERS(c)) {
  uint32_t at = gputime_report_two(what & ~GPUTIME_NO_MESSAGE, line, file, source, GPUTIME_PASS(a),
                                   GPUTIME_PASS(b));
  return gputime_send_unless_message(what, gputime_put(at, GPUTIME_VALUE(c)));
}

GPUTIME_INLINE uint32_t gputime_report_misses(uint32_t what, uint32_t line, const char *file,
                                              const char *source, gputime_misses m) {
  uint32_t at = gputime_report_two(what & ~GPUTIME_NO_MESSAGE, line, file, source, m.a.kind,
                                   m.a.bits, m.a.high, m.b.kind, m.b.bits, m.b.high);
  at = gputime_put_piece(at, GPUTIME_KIND_UNSIGNED, m.seen);
  at = gputime_put_piece(at, GPUTIME_KIND_UNSIGNED, m.count);
  at = gputime_put_piece(at, GPUTIME_KIND_UNSIGNED, m.index);
  return gputime_send_unless_message(what, gputime_put(at, m.limit));
}

#endif
