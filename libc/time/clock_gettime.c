/* The standard functions that read a clock or its step. */
#include <sys/time.h>

#include "clocks.h"

/* The time once the lease of the module's own page has run out; or -1 s, with errno set. Inline, it
 * would keep the compiler from moving the quick path's loads out of loops. */
__attribute__((noinline)) static gputime_time read_after_lease(clockid_t id) {
  uint64_t ns = read_clock_ns(id);
  if (ns == GPUTIME_UNKNOWN) return (gputime_time){posix_result(ENOTSUP)};
  return (gputime_time){(int64_t)(ns / GPUTIME_NS_PER_S), (uint32_t)(ns % GPUTIME_NS_PER_S)};
}

GPUTIME_INLINE gputime_time read_line(const gputime_line *line, uint64_t ticks) {
  if (!GPUTIME_ARCH_NANOSECONDS) return gputime_line_time(line, ticks);
  /* A narrow line's origin_ticks is 0, so the ORs change nothing. They make each field a computed
   * value, which ptxas keeps in a register; plain constants it would load anew in each turn of a
   * loop. */
  uint32_t zero = (uint32_t)line->origin_ticks;
  gputime_line kept = {.origin_ns = line->origin_ns | zero,
                       .narrow_rate = line->narrow_rate | zero,
                       .s_per_coarse = line->s_per_coarse | zero,
                       .coarse_bias = line->coarse_bias | zero,
                       .bias_s = line->bias_s | zero};
  return gputime_narrow_time(&kept, ticks);
}

/* Always inlined, so that a constant `id` leaves nothing but the read and its arithmetic. The
 * loader renews the module's own page between kernels, so only a long kernel outlasts its lease. */
__attribute__((always_inline)) int clock_gettime(clockid_t id, struct timespec *now) {
  if (GPUTIME_UNLIKELY(!is_clock(id))) return posix_result(EINVAL);
  const gputime_page *page = GPUTIME_PAGE;
  const gputime_line *line = is_realtime(id)             ? &page->realtime
                             : id == CLOCK_MONOTONIC_RAW ? &page->raw
                                                         : &page->monotonic;
  uint64_t ticks = gputime_fixed_frequency_clock();
  gputime_time time = read_line(line, ticks);
  if (GPUTIME_UNLIKELY(!gputime_page_holds(page, ticks))) time = read_after_lease(id);
  *now = (struct timespec){time.s, time.ns};
  return time.s < 0 ? -1 : 0;
}

int clock_getres(clockid_t id, struct timespec *step) {
  int error = check_clock(id);
  if (error || !step) return posix_result(error);
  uint64_t ns = gputime_page_length(GPUTIME_PAGE, 0).step_ns;
  *step = (struct timespec){.tv_nsec = (long)ns};
  if (GPUTIME_UNLIKELY(ns >= GPUTIME_NS_PER_S))
    *step = (struct timespec){(time_t)(ns / GPUTIME_NS_PER_S), (long)(ns % GPUTIME_NS_PER_S)};
  return 0;
}

static bool is_base(int base) { return base == TIME_UTC || base == TIME_MONOTONIC; }

int timespec_get(struct timespec *now, int base) {
  return is_base(base) && !clock_gettime(base - 1, now) ? base : 0;
}

int timespec_getres(struct timespec *step, int base) {
  return is_base(base) && !clock_getres(base - 1, step) ? base : 0;
}

time_t time(time_t *result) {
  struct timespec now = {.tv_sec = -1};
  clock_gettime(CLOCK_REALTIME, &now);
  if (result) *result = now.tv_sec;
  return now.tv_sec;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
  struct timespec fine;
  if (clock_gettime(CLOCK_REALTIME, &fine)) return -1;
  if (now) *now = (struct timeval){fine.tv_sec, (uint32_t)fine.tv_nsec / 1000};
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  return 0;
}
