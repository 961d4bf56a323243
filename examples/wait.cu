/* Three bounded waits for a peer that never answers. One times out, the host cancels the next, and
 * the last traps when the host's shorter limit ends it.
 *   nvcc wait.cu $(pkg-config --cflags --libs gputime) */
#include <gputime/wait.h>

#include "example.h"

__device__ volatile int arrived[8]; /* Nobody sets these. */

__global__ void wait_for(int peer, uint64_t limit_ns, bool fatal) {
  gputime_wait_result result = GPUTIME_WAIT_DETAIL(arrived[peer], limit_ns, peer);
  if (result == GPUTIME_WAIT_CANCELLED) printf("the wait for peer %d was cancelled\n", peer);
  if (result == GPUTIME_WAIT_TIMED_OUT && fatal) __trap();
}

int main() {
  const uint64_t hour_ns = 3600ULL * GPUTIME_NS_PER_S;
  gputime_clock *clock = gputime_open_cuda(0, NULL, &error);
  GPUTIME(clock && gputime_attach_cuda(clock, NULL, &error));

  wait_for<<<1, 1>>>(3, hour_ns, false);
  GPUTIME(gputime_cancel_waits(clock, &error));
  VENDOR(cudaDeviceSynchronize());
  GPUTIME(gputime_reset_waits(clock, &error));

  wait_for<<<1, 1>>>(5, 2 * GPUTIME_NS_PER_MS, false);
  VENDOR(cudaDeviceSynchronize());

  wait_for<<<1, 1>>>(7, hour_ns, true);
  GPUTIME(gputime_limit_waits(clock, 50 * GPUTIME_NS_PER_MS, &error));
  printf("the last kernel: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));

  gputime_timeout timeouts[8];
  size_t count = gputime_get_timeouts(clock, timeouts, 8);
  for (gputime_timeout *t = timeouts; t < timeouts + count; t++)
    printf("%s:%d: block %u, thread %u waited %.3f ms for peer %d\n", t->file, (int)t->line,
           t->block[0], t->thread[0], (double)t->waited_ns / 1e6, (int)t->detail);
  gputime_close(clock);
  return count != 2;
}
