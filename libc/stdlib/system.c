/* What a program may ask about the system that it runs on. */
#include <errno.h>
#include <locale.h>
#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#include <gputime/detail/arch.h>

long sysconf(int name) {
  switch (name) {
  case _SC_CLK_TCK: return HZ;
  case _SC_PAGESIZE: return 4096;
  case _SC_NPROCESSORS_CONF:
  case _SC_NPROCESSORS_ONLN: return 1; /* A program can start no threads. */
  case _SC_VERSION:
  case _SC_TIMERS:
  case _SC_CLOCK_SELECTION:
  case _SC_MONOTONIC_CLOCK: return _POSIX_VERSION;
  case _SC_CPUTIME:
  case _SC_THREAD_CPUTIME: return -1;
  default: return errno = EINVAL, -1;
  }
}

char *setlocale(int category, const char *name) {
  bool is_c = !name || !*name || !strcmp(name, "C") || !strcmp(name, "POSIX");
  return is_c && category >= 0 && category <= LC_ALL ? "C" : nullptr;
}

int sched_yield(void) { return gputime_arch_nap(0), 0; }

clock_t times(struct tms *spent) {
  clock_t us = clock();
  if (us < 0) return errno = ENOTSUP, -1;
  clock_t ticks = us / (CLOCKS_PER_SEC / HZ);
  if (spent) *spent = (struct tms){.tms_utime = ticks};
  return ticks;
}

int getrusage(int who, struct rusage *usage) {
  clock_t us = clock();
  if (who != RUSAGE_SELF || us < 0) return errno = us < 0 ? ENOTSUP : EINVAL, -1;
  *usage = (struct rusage){.ru_utime = {us / CLOCKS_PER_SEC, us % CLOCKS_PER_SEC}};
  return 0;
}
