/* A HIP kernel that sleeps for 20 ms in a stream, and then tells the host's time.
 *   hipcc stamp.hip $(pkg-config --cflags --libs gputime) */
#include <hip/hip_runtime.h>

#include <gputime.h>

#include "example.h"

__global__ void sleep_and_stamp(uint64_t *stamp) {
  gputime_sleep_ns(20000000);
  stamp[0] = gputime_now_ns();
  stamp[1] = gputime_error_ns();
}

int main() {
  hipStream_t stream;
  uint64_t *stamp;
  VENDOR(hipStreamCreate(&stream));
  VENDOR(hipHostMalloc(&stamp, 2 * sizeof *stamp));
  gputime_clock *clock = gputime_open_hip(0, NULL, &error);
  GPUTIME(clock && gputime_attach_hip(clock, stream, &error));

  uint64_t before_ns = host_ns();
  sleep_and_stamp<<<1, 1, 0, stream>>>(stamp);
  VENDOR(hipStreamSynchronize(stream));
  uint64_t after_ns = host_ns();

  gputime_close(clock);
  return judge(before_ns + 20000000, stamp, after_ns);
}
