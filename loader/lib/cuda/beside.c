/* What works even while a kernel fills the GPU: copies and events, in a stream of their own. */
#include <stdlib.h>

#include "driver.h"
#include "lib/now.h"

/* Every NVIDIA GPU's timer counts in multiples of this. */
#define GRID_NS 32

struct device *cuda_share(struct device *device, gputime_error *error) {
  struct cuda_device *cuda = cuda_of(device), *other;
  if (!IN_CONTEXT(cuda, true)) return NULL; /* This makes the context, if there is none yet. */
  if (!(other = malloc(sizeof *other))) return fail_no_memory(error), NULL;
  *other = (struct cuda_device){*device, .handle = cuda->handle, .major = cuda->major,
                                .minor = cuda->minor, .context = cuda->context};
  if (IN_CONTEXT(other, true)) return &other->device;
  free(other);
  return NULL;
}

/* Any device memory will do: copies go through the L2 cache, so running kernels see them. */
void *cuda_allocate_live(struct device *device, size_t size, gputime_error *error) {
  return cuda_backend.allocate(device, size, false, error);
}

bool cuda_copy(struct device *device, void *to, const void *from, size_t size,
               gputime_error *error) {
  struct cuda_device *cuda = cuda_of(device);
  return IN_CONTEXT(cuda,
                    CUDA(cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, size, cuda->stream));
}

/* Records an event, and notes the host's time before that and once it is done. If the last one
 * missed its deadline it is still in the stream, so this waits for that one instead. */
static bool record(struct cuda_device *cuda, CUevent event, uint64_t deadline_ns,
                   struct stamp *stamp, gputime_error *error) {
  stamp->before_ns = now_ns();
  if (!cuda->stamp_pending && !CUDA(cuEventRecord, event, cuda->stream)) return false;
  if (cuda->stamp_pending) stamp->before_ns = cuda->stamp_sent_ns;
  cuda->stamp_sent_ns = stamp->before_ns;

  CUresult result;
  uint64_t start_ns = now_ns();
  do {
    result = cuda_driver.cuEventQuery(event);
    stamp->after_ns = now_ns();
    if (result == CUDA_ERROR_NOT_READY) back_off(8 * (stamp->after_ns - start_ns));
  } while ((cuda->stamp_pending = result == CUDA_ERROR_NOT_READY) && stamp->after_ns < deadline_ns);
  return cuda_check(result, "cuEventQuery", error);
}

/* Sets stamp->ticks. CUDA gives only the time between two events, as a float, so add that to the
 * last stamp. For up to a quarter of a second the float is so exact that rounding it to GRID_NS
 * gives the true value, and no error builds up. Any that might is added to `lost_ns`. */
static bool count_ticks(struct cuda_device *cuda, struct stamp *stamp, gputime_error *error) {
  const struct stamp *last = &cuda->last_stamp;
  float ms;
  stamp->ticks = 1ULL << 60;
  stamp->lost_ns = last->lost_ns;
  if (!last->ticks) return true;
  if (!CUDA(cuEventElapsedTime, &ms, cuda->events[CUDA_LAST], cuda->events[CUDA_NEXT]))
    return false;

  double ns = (double)ms * MS, doubt_ns = 1 + (ns < 0 ? -ns : ns) * 0x1p-24;
  int64_t whole_ns = (int64_t)(ns / GRID_NS + (ns < 0 ? -0.5 : 0.5)) * GRID_NS;
  double off_ns = ns > (double)whole_ns ? ns - (double)whole_ns : (double)whole_ns - ns;
  if (off_ns > doubt_ns || off_ns + doubt_ns >= GRID_NS) stamp->lost_ns += off_ns + doubt_ns;
  stamp->ticks = last->ticks + (uint64_t)whole_ns;
  return true;
}

static bool take_stamp(struct cuda_device *cuda, uint64_t deadline_ns, struct stamp *stamp,
                       gputime_error *error) {
  CUevent *events = cuda->events;
  for (int i = CUDA_LAST; i <= CUDA_NEXT; i++)
    if (!events[i] && !CUDA(cuEventCreate, &events[i], CU_EVENT_DEFAULT)) return false;
  CUevent next = events[CUDA_NEXT];
  if (!record(cuda, next, deadline_ns, stamp, error) || !count_ticks(cuda, stamp, error))
    return false;
  events[CUDA_NEXT] = events[CUDA_LAST];
  events[CUDA_LAST] = next;
  cuda->last_stamp = *stamp;
  return true;
}

bool cuda_stamp(struct device *device, uint64_t deadline_ns, struct stamp *stamp,
                gputime_error *error) {
  struct cuda_device *cuda = cuda_of(device);
  return IN_CONTEXT(cuda, take_stamp(cuda, deadline_ns, stamp, error));
}
