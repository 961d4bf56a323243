/* The standard sleeps. No signal reaches a device, so a sleep is never cut short and `left` is
 * never written. */
#include <unistd.h>

#include "clocks.h"

static uint64_t saturated_ns(const struct timespec *time) {
  if ((uint64_t)time->tv_sec >= UINT64_MAX / GPUTIME_NS_PER_S) return UINT64_MAX;
  return (uint64_t)time->tv_sec * GPUTIME_NS_PER_S + (uint64_t)time->tv_nsec;
}

/* Sleeps until even the error bound leaves no doubt that the host's clock has reached `end_ns`. It
 * reads the clock every 50 ms, as CLOCK_REALTIME may be set meanwhile. */
static int sleep_until(clockid_t id, uint64_t end_ns) {
  for (;;) {
    uint64_t error_ns = id == CLOCK_MONOTONIC_RAW ? 0 : gputime_error_ns();
    uint64_t now_ns = read_clock_ns(id), left_ns = GPUTIME_UNKNOWN;
    if (now_ns != GPUTIME_UNKNOWN)
      left_ns = gputime_saturating_sub(end_ns, gputime_saturating_sub(now_ns, error_ns));
    else if (!gputime_page_follows(GPUTIME_PAGE))
      return ENOTSUP;
    if (!left_ns) return 0;
    gputime_sleep_ns(gputime_at_most(left_ns, 50000000));
  }
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *request,
                    [[maybe_unused]] struct timespec *left) {
  /* Read first, so that the checks are part of the sleep. */
  uint64_t start_ticks = gputime_fixed_frequency_clock();
  int error = check_clock(id);
  if (error) return error;
  if (request->tv_sec < 0 || (unsigned long)request->tv_nsec >= GPUTIME_NS_PER_S) return EINVAL;

  uint64_t ns = saturated_ns(request);
  if (flags & TIMER_ABSTIME) return sleep_until(id, ns);
  if (id != CLOCK_MONOTONIC_RAW) return gputime_page_sleep_from(GPUTIME_PAGE, start_ticks, ns), 0;
  /* The raw clock runs at another rate than sleep does, so ask the clock itself when to stop. */
  if (__builtin_add_overflow(read_raw_ns(), ns, &ns)) ns = UINT64_MAX;
  return sleep_until(id, ns);
}

int nanosleep(const struct timespec *length, struct timespec *left) {
  return posix_result(clock_nanosleep(CLOCK_MONOTONIC, 0, length, left));
}

int usleep(useconds_t us) { return posix_result(gputime_sleep_ns(us * 1000ULL) ? 0 : ENOTSUP); }

unsigned sleep(unsigned s) { return nanosleep(&(struct timespec){.tv_sec = s}, NULL) ? s : 0; }
