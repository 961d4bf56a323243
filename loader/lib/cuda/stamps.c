/* When a kernel ran, from CUDA events: see lib/clock/stamps.h. CUDA gives only the time between two
 * events, so ticks here count from the marker. */
#include "driver.h"
#include "lib/now.h"

bool cuda_stamp_start(struct cuda_device *cuda, gputime_error *error) {
  for (int i = CUDA_MARKER; i <= CUDA_END; i++)
    if (!cuda->events[i] && !CUDA(cuEventCreate, &cuda->events[i], CU_EVENT_DEFAULT)) return false;

  struct stamps *stamps = &cuda->stamps;
  *stamps = (struct stamps){.sent_ns = now_ns()};
  if (!CUDA(cuEventRecord, cuda->events[CUDA_MARKER], cuda->stream)) return false;
  while (!stamps->seen_ns && now_ns() - stamps->sent_ns < MARKER_PATIENCE_NS)
    if (cuda_driver.cuEventQuery(cuda->events[CUDA_MARKER]) == CUDA_SUCCESS)
      stamps->seen_ns = now_ns();
  return CUDA(cuEventRecord, cuda->events[CUDA_START], cuda->stream);
}

bool cuda_stamp_end(struct cuda_device *cuda, gputime_error *error) {
  return CUDA(cuEventRecord, cuda->events[CUDA_END], cuda->stream);
}

/* The ticks `ms` later, as a tick is a nanosecond. Gives 0, for no stamp, if `ticks` is 0 or `ms`
 * is negative. */
static uint64_t ticks_after(uint64_t ticks, float ms) {
  return ticks && ms >= 0 ? ticks + (uint64_t)((double)ms * MS + 0.5) : 0;
}

bool cuda_times(struct device *device, uint64_t *start_ns, uint64_t *end_ns, gputime_error *error) {
  struct cuda_device *cuda = cuda_of(device);
  const CUevent *events = cuda->events;
  float wait_ms = -1, run_ms = -1;
  if (!IN_CONTEXT(cuda,
                  CUDA(cuEventElapsedTime, &wait_ms, events[CUDA_MARKER], events[CUDA_START]) &&
                      CUDA(cuEventElapsedTime, &run_ms, events[CUDA_START], events[CUDA_END])))
    return false;
  struct stamps *stamps = &cuda->stamps;
  stamps->marker_ticks = 1; /* Any epoch will do. */
  stamps->start_ticks = ticks_after(stamps->marker_ticks, wait_ms);
  stamps->end_ticks = ticks_after(stamps->start_ticks, run_ms);
  stamps_to_host(stamps, device->clock, start_ns, end_ns);
  return true;
}

void cuda_free_events(struct cuda_device *cuda) {
  gputime_error *error = NULL;
  for (int i = 0; i < CUDA_EVENTS; i++)
    if (cuda->events[i]) (void)IN_CONTEXT(cuda, CUDA(cuEventDestroy, cuda->events[i]));
}
