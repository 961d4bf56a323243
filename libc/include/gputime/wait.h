/* Bounded waits that the host can cancel. Header-only: see docs/time.md.
 *
 *   if (GPUTIME_WAIT(*flag == 1, 5 * GPUTIME_NS_PER_MS) != GPUTIME_WAIT_DONE) return;
 */
#ifndef GPUTIME_WAIT_H
#define GPUTIME_WAIT_H

#include <gputime.h>

#include <gputime/detail/rtc_begin.h>

#include <gputime/thread.h>

typedef enum gputime_wait_result {
  GPUTIME_WAIT_DONE,      /* The condition came true. */
  GPUTIME_WAIT_TIMED_OUT, /* The limit passed first, or the counter's rate is unknown. */
  GPUTIME_WAIT_CANCELLED, /* The host has called gputime_cancel_waits(). */
} gputime_wait_result;

#define GPUTIME_NS_PER_MS 1000000ULL

/* Polls `condition` until it is true, and gives a gputime_wait_result. It times out after at least
 * `limit_ns`, unless the host has set another limit. The condition must load afresh each time, as a
 * volatile or an atomic does; once true, it is not evaluated again. Each thread waits for itself. A
 * timeout is reported to the host with this file and line, and with `detail`, which is any
 * integer. */
#define GPUTIME_WAIT(condition, limit_ns) GPUTIME_PAGE_WAIT(GPUTIME_PAGE, condition, limit_ns, 0)
#define GPUTIME_WAIT_DETAIL(condition, limit_ns, detail) \
  GPUTIME_PAGE_WAIT(GPUTIME_PAGE, condition, limit_ns, detail)

/* The same with a page of the caller's choice, which is evaluated more than once. C++ gets a lambda
 * because NVRTC has no statement expressions. */
#ifdef __cplusplus
#define GPUTIME_PAGE_WAIT(page, condition, limit_ns, detail) \
  ([&] {                                                     \
    GPUTIME_WAIT_LOOP(page, (condition), limit_ns, detail);  \
    return gputime_waiter_.result;                           \
  }())
#else
#define GPUTIME_PAGE_WAIT(page, condition, limit_ns, detail) \
  __extension__({                                            \
    GPUTIME_WAIT_LOOP(page, (condition), limit_ns, detail);  \
    gputime_waiter_.result;                                  \
  })
#endif

/* The rest of this file is internal.
 *
 * A waiting thread "looks" this often: it reads the host's orders in device memory, and checks its
 * limit. Every 512th look (10 ms) also crosses the bus, to read the cancel flag in the host's
 * memory. Between looks, a poll costs one counter read and a comparison. */
#define GPUTIME_LOOK_NS 20000
#define GPUTIME_LOOKS_PER_TRIP 512

typedef struct gputime_waiter {
  gputime_wait_result result;
  uint32_t looks; /* How many there have been. */
  uint64_t start_ticks, limit_ns;
  gputime_deadline next_look;
} gputime_waiter;

#define GPUTIME_WAIT_POLL(condition) \
  gputime_wait_polls_on(&gputime_waiter_, gputime_done_ = !!(condition))

/* On NVIDIA the loop's branch costs more than a poll, so each turn has three polls. The condition
 * is tried once more after giving up, as the thread may have been descheduled since its last
 * poll. */
#define GPUTIME_WAIT_LOOP(page, condition, limit, detail)                                       \
  gputime_waiter gputime_waiter_ = {GPUTIME_WAIT_DONE, 0, 0, 0, {0}};                           \
  if (!(condition)) {                                                                           \
    unsigned long long gputime_limit_ns_ = (limit);                                             \
    bool gputime_done_;                                                                         \
    gputime_wait_start(page, &gputime_waiter_, gputime_limit_ns_);                              \
    do {                                                                                        \
      while (GPUTIME_WAIT_POLL(condition) && GPUTIME_WAIT_POLL(condition) &&                    \
             GPUTIME_WAIT_POLL(condition)) {                                                    \
      }                                                                                         \
    } while (!gputime_done_ && gputime_wait_look(page, &gputime_waiter_, gputime_limit_ns_));   \
    if (gputime_done_ || (condition)) gputime_waiter_.result = GPUTIME_WAIT_DONE;               \
    if (gputime_waiter_.result == GPUTIME_WAIT_TIMED_OUT)                                       \
      gputime_wait_report(page, &gputime_waiter_, __FILE__, sizeof __FILE__, __LINE__, detail); \
  }

/* Roughly the ticks in `ns`, which is short. */
GPUTIME_INLINE uint64_t gputime_page_few_ticks(const gputime_page *page, uint64_t ns) {
  return GPUTIME_ARCH_NANOSECONDS ? ns : gputime_scale_apply(&page->ticks_per_ns, ns);
}

GPUTIME_INLINE void gputime_wait_start(const gputime_page *page, gputime_waiter *waiter,
                                       uint64_t limit_ns) {
  waiter->start_ticks = gputime_fixed_frequency_clock();
  waiter->next_look.ticks =
      waiter->start_ticks +
      gputime_page_few_ticks(page, gputime_at_most(limit_ns, GPUTIME_LOOK_NS));
}

/* Whether to poll again: the condition is false, and no look is due. */
GPUTIME_INLINE bool gputime_wait_polls_on(const gputime_waiter *waiter, bool done) {
  bool is_time = gputime_deadline_passed(waiter->next_look);
  return !(done || is_time);
}

/* The log of timeouts, or null if the host keeps none. */
GPUTIME_INLINE gputime_wait_log *gputime_log_of(const gputime_waits *waits) {
  return waits ? (gputime_wait_log *)gputime_arch_load_fresh(&waits->log) : NULL;
}

/* Takes one look, and returns whether to go on waiting. The deadline is worked out afresh each
 * time, as the limit and the counter's rate may both have changed. */
GPUTIME_INLINE bool gputime_wait_look(const gputime_page *page, gputime_waiter *waiter,
                                      uint64_t own_limit_ns) {
  const gputime_waits *waits = page->waits;
  uint64_t order = waits ? gputime_arch_load_fresh(&waits->order) : 0;
  const gputime_wait_log *log =
      ++waiter->looks % GPUTIME_LOOKS_PER_TRIP ? NULL : gputime_log_of(waits);
  if (log && gputime_arch_load_fresh(&log->cancelled)) order = GPUTIME_CANCEL_ORDER;
  if (order == GPUTIME_CANCEL_ORDER) return waiter->result = GPUTIME_WAIT_CANCELLED, false;

  uint64_t ticks = gputime_fixed_frequency_clock();
  waiter->limit_ns = order ? order : own_limit_ns;
  gputime_deadline end = gputime_page_deadline_from(page, waiter->start_ticks, waiter->limit_ns);
  if (gputime_deadline_passed_at(end, ticks)) return waiter->result = GPUTIME_WAIT_TIMED_OUT, false;
  waiter->next_look.ticks =
      ticks + gputime_at_most(end.ticks - ticks, gputime_page_few_ticks(page, GPUTIME_LOOK_NS));
  return true;
}

/* Records a timeout in the host's memory. `size` counts the zero that ends `file`. */
GPUTIME_INLINE void gputime_wait_report(const gputime_page *page, const gputime_waiter *waiter,
                                        const char *file, uint32_t size, uint32_t line,
                                        uint64_t detail) {
  gputime_waits *waits = page->waits;
  gputime_wait_log *log = gputime_log_of(waits);
  if (!log) return;
  uint64_t ticks = gputime_fixed_frequency_clock(), place = gputime_arch_add(&waits->claimed, 1);
  if (place < GPUTIME_MOST_TIMEOUTS) {
    gputime_timeout *timeout = &log->timeouts[place];
    gputime_position at = gputime_thread_position();
    timeout->waited_ns = gputime_page_length(page, ticks - waiter->start_ticks).ns;
    timeout->limit_ns = waiter->limit_ns;
    timeout->detail = detail;
    for (int i = 0; i < 3; i++) timeout->block[i] = at.block[i], timeout->thread[i] = at.thread[i];
    uint32_t kept = size < sizeof timeout->file ? size : (uint32_t)sizeof timeout->file;
    _Pragma("unroll 1") for (uint32_t i = 0; i < kept; i++) timeout->file[i] =
        file[size - kept + i];
    gputime_arch_release(&timeout->line, line);
    gputime_arch_release(&waits->written, 1); /* The record is on the host before this is seen. */
  }
  /* The caller may trap next, which stops every thread. So wait up to 1 ms for at least one
   * thread's record to reach the host. */
  gputime_deadline patience = {ticks + gputime_page_few_ticks(page, GPUTIME_NS_PER_MS)};
  while (!gputime_arch_load_fresh(&waits->written) && !gputime_deadline_passed(patience)) {
  }
}

#include <gputime/detail/rtc_end.h>

#endif
