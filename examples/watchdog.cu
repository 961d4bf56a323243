/* Finding where a kernel hangs. It writes trace.json, for `gputime trace summary`.
 *   nvcc watchdog.cu $(pkg-config --cflags --libs gputime) */
#include <unistd.h>

#include <gputime/span.h>
#include <gputime/trace.h>

#include "example.h"

__device__ volatile bool arrived; /* It never does. */

__global__ void pipeline(void *buffer, size_t size) {
  bool produces = threadIdx.x < 32;
  GPUTIME_TRACK_IN(track, buffer, size, 32, .name = produces ? "producer" : "consumer",
                   .ring = true);
  for (int tile = 0; tile < 1000; tile++) {
    if (produces) {
      GPUTIME_SPAN_WITH(track, "tile", tile);
      GPUTIME_SPAN(track, "wait");
      while (blockIdx.x == 3 && tile == 700 && !arrived) continue;
    }
    GPUTIME_SPAN(track, "barrier");
    __syncthreads();
  }
}

int main() {
  void *buffer;
  size_t size = 1 << 20;
  VENDOR(cudaMalloc(&buffer, size) || cudaMemset(buffer, 0, size));
  gputime_clock *clock = gputime_open_cuda(0, NULL, &error);
  GPUTIME(clock);

  pipeline<<<8, 128>>>(buffer, size);
  sleep(1);
  if (cudaStreamQuery(0) != cudaErrorNotReady) return 1;

  gputime_spans *spans = gputime_read_spans(clock, buffer, size, &error);
  GPUTIME(spans && gputime_save_spans(spans, "trace.json", &error));
  gputime_free_spans(spans);
  _exit(0); /* Closing the clock would wait for the hung kernel. */
}
