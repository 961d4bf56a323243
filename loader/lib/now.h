/* Reading the host's clocks, and sleeping. All times are in nanoseconds. */
#ifndef GPUTIME_NOW_H
#define GPUTIME_NOW_H

#include <errno.h>
#include <time.h>

#include <gputime/detail/base.h>

#define US 1000ULL
#define MS 1000000ULL
#define SECOND 1000000000ULL

/* Waits for earlier loads. A sync relies on the order of the host's loads and its clock reads. An
 * x86 keeps that order, but an Arm core may read its counter while a load is still under way. */
static inline void finish_loads(void) {
#ifdef __aarch64__
  __asm__ volatile("dsb ld; isb" : : : "memory");
#endif
}

static inline uint64_t clock_ns(clockid_t id) {
  struct timespec now;
  finish_loads();
  clock_gettime(id, &now);
  finish_loads();
  return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t now_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

/* Measures the smallest advance of the host's clock, which is no less than its true step. Any
 * reading may be behind by this much. clock_getres() will not do: it says 1 ns even where an Arm
 * host steps by 32 or 40, or a hypervisor by 100. */
static inline uint64_t host_step_ns(void) {
  uint64_t least_ns = GPUTIME_UNKNOWN, last_ns = now_ns();
  for (int advances = 0; advances < 4;) {
    uint64_t ns = now_ns();
    if (ns == last_ns) continue;
    if (ns - last_ns < least_ns) least_ns = ns - last_ns;
    last_ns = ns;
    advances++;
  }
  return least_ns;
}

static inline struct timespec timespec_of(uint64_t ns) {
  return (struct timespec){(time_t)(ns / SECOND), (long)(ns % SECOND)};
}

static inline void sleep_ns(uint64_t ns) {
  struct timespec left = timespec_of(ns);
  while (nanosleep(&left, &left) && errno == EINTR) continue;
}

/* One turn of a polling loop: spins at first, then sleeps for a small share of the wait so far. */
static inline void back_off(uint64_t waited_ns) {
  if (waited_ns > MS) sleep_ns(waited_ns < 32 * MS ? waited_ns / 32 : MS);
}

#endif
