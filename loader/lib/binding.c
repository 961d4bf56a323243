#include <gputime/binding.h>

#include <stdlib.h>
#include <string.h>

#include "lib/clock/clock.h"

bool gputime_convert_ticks(gputime_clock *clock, const uint64_t *ticks, uint64_t *ns, size_t count,
                           gputime_error *error) {
  gputime_page page;
  clock_best_page(clock, &page);
  if (!page.frequency_hz) return fail(error, GPUTIME_INVALID, "the counter's rate is unknown");
  const gputime_line line = page.monotonic;
  for (size_t i = 0; i < count; i++) ns[i] = gputime_line_ns(&line, ticks[i]);
  return true;
}

bool gputime_check_stamps(const uint64_t *ns, size_t count, gputime_error *error) {
  for (size_t i = 0; i < count; i++)
    if (ns[i] == GPUTIME_UNKNOWN)
      return fail(error, GPUTIME_INVALID,
                  "stamp %zu is GPUTIME_UNKNOWN: attach the clock to the kernel before it runs", i);
  return true;
}

void *gputime_live_address(gputime_clock *clock, gputime_error *error) {
  gputime_page page;
  gputime_get_page(clock, &page);
  if (!page.live)
    fail(error, GPUTIME_INVALID, "only a GPU's clock that keeps itself in step has an address");
  return (void *)page.live;
}

static bool no_memory(gputime_error *error) { return fail(error, GPUTIME_FAILED, "out of memory"); }

void *gputime_allocate(gputime_clock *clock, size_t size, gputime_error *error) {
  struct device *device;
  if (!clock_share_device(clock, &device, error)) return NULL;
  if (!device) return calloc(1, size) ?: (no_memory(error), NULL);
  void *memory = device->backend->allocate(device, size, false, error);
  device->backend->close(device);
  return memory;
}

bool gputime_zero(gputime_clock *clock, void *memory, size_t size, gputime_error *error) {
  struct device *device;
  if (!clock_share_device(clock, &device, error)) return false;
  if (!device) return memset(memory, 0, size), true;
  void *zeros = calloc(1, size);
  bool ok = zeros ? device->backend->write(device, memory, zeros, size, error) : no_memory(error);
  free(zeros);
  device->backend->close(device);
  return ok;
}
