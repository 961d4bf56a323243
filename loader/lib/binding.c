/* The calls of <gputime/binding.h>, for bindings in other languages. */
#include <gputime/binding.h>

#include <stdlib.h>

#include "lib/clock/state.h"
#include "lib/trace/spans.h"

bool gputime_convert_ticks(gputime_clock *clock, const uint64_t *ticks, uint64_t *ns, size_t count,
                           gputime_error *error) {
  pthread_mutex_lock(&clock->lock);
  const gputime_page page = clock->best;
  const struct past past = clock->past;
  pthread_mutex_unlock(&clock->lock);
  if (!page.frequency_hz) return fail(error, GPUTIME_INVALID, "the counter's rate is unknown");
  for (size_t i = 0; i < count; i++) ns[i] = past_ns(&past, &page, ticks[i]);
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

void *gputime_allocate(gputime_clock *clock, size_t size, gputime_error *error) {
  struct device *device;
  if (!clock_share_device(clock, &device, error)) return NULL;
  if (!device) return calloc(1, size) ?: (fail_no_memory(error), NULL);
  void *memory = device->backend->allocate(device, size, false, error);
  /* The zeroing may still be queued, and the caller's kernels use other queues than this handle. */
  if (memory && !device->backend->wait(device, GPUTIME_UNKNOWN, error)) {
    device->backend->free(device, memory, false);
    memory = NULL;
  }
  device->backend->close(device);
  return memory;
}

bool gputime_zero(gputime_clock *clock, void *memory, size_t size, gputime_error *error) {
  struct device *device;
  if (!clock_share_device(clock, &device, error)) return false;
  bool ok = empty_spans(&(struct span_buffer){device, memory, .used = size}, error);
  if (device) device->backend->close(device);
  return ok;
}
