/* A runtime that gputime does not know, served through callbacks. The host stands in for the device
 * here, so each callback says what a real one would do.
 *   cc sampler.c $(pkg-config --cflags --libs gputime) */
#include <string.h>

#include <gputime.h>

#include "example.h"

/* Launch a kernel that stores this counter, and wait for it. */
static bool sample(void *runtime, gputime_reading *reading) {
  (void)runtime;
  reading->ticks = gputime_fixed_frequency_clock();
  return true;
}

/* Copy to the device's memory, without waiting for its kernels. */
static bool write_device(void *runtime, void *to, const void *from, size_t size) {
  (void)runtime;
  memcpy(to, from, size);
  return true;
}

/* Copy from and to a module's variable. On failure, these may fill in `why`. */
static bool read_page(void *variable, void *to, size_t size, gputime_error *why) {
  (void)why;
  memcpy(to, variable, size);
  return true;
}

static bool write_page(void *variable, const void *from, size_t size, gputime_error *why) {
  (void)why;
  memcpy(variable, from, size);
  return true;
}

int main(void) {
  static _Alignas(16) gputime_live live; /* Allocate this on the device. */
  /* Look this variable up by its name in the module, with its size. */
  gputime_target target = {sizeof gputime_device_page, read_page, write_page, &gputime_device_page};

  gputime_clock *clock = gputime_open_sampler(sample, NULL, 0, NULL, &error);
  GPUTIME(clock && gputime_follow(clock, &live, write_device, &error));
  GPUTIME(gputime_attach(clock, &target, &error));

  uint64_t before_ns = host_ns();
  uint64_t stamp[2] = {gputime_now_ns(), gputime_error_ns()}; /* A kernel would read these. */
  uint64_t after_ns = host_ns();

  gputime_close(clock);
  return judge(before_ns, stamp, after_ns);
}
