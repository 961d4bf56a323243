/* The settings, and the counters, which are made from the host's clock. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"

#define DAY_S 86400ULL

struct chip chip;

double setting(const char *name, double otherwise) {
  const char *text = getenv(name);
  return text ? strtod(text, NULL) : otherwise;
}

void chip_configure(void) {
  chip.name = getenv("HSA_SIM_GPU") ?: "gfx90a";
  chip.id = strtoul(chip.name + strlen("gfx"), NULL, 16);
  chip.count = (unsigned)setting("HSA_SIM_COUNT", 1);
  chip.hz = (u64)setting("HSA_SIM_HZ", 25e6);
  chip.skew_ticks = (u64)setting("HSA_SIM_CHIPLET_SKEW_NS", 0) * chip.hz / SECOND;
}

u64 clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

u64 now_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

u64 counter(unsigned gpu, u64 hz) {
  u64 ns = clock_ns(CLOCK_MONOTONIC_RAW);
  return (gpu * DAY_S + ns / SECOND) * hz + ns % SECOND * hz / SECOND;
}
