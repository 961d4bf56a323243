/* What one poll of a wait costs, and how long from a cancel until every waiter has left. */
#include <algorithm>
#include <vector>

#include <gputime/wait.h>

#include "../../../examples/example.h"

#define POLLS 100000
#define CANCELS 200
#define HOUR_NS (3600ULL * GPUTIME_NS_PER_S)

__device__ volatile int never;
__device__ unsigned long long left_ns;

/* The condition is a count in a register, so that only the wait is timed. */
__global__ void poll(double *cycles) {
  int polls = 0;
  uint64_t start = gputime_processor_clock();
  if (GPUTIME_WAIT(++polls == POLLS, HOUR_NS) == GPUTIME_WAIT_DONE)
    *cycles = (double)(gputime_processor_clock() - start) / POLLS;
}

__global__ void poll_by_hand(double *cycles, volatile int *host_flag) {
  uint64_t start = gputime_processor_clock(), end_ticks = gputime_fixed_frequency_clock() + HOUR_NS;
  for (int polls = 0; polls < 1000; polls++)
    if (*host_flag || gputime_fixed_frequency_clock() > end_ticks) return;
  *cycles = (double)(gputime_processor_clock() - start) / 1000;
}

__global__ void __launch_bounds__(256, 8) wait_for_ever() {
  if (GPUTIME_WAIT(never, HOUR_NS) != GPUTIME_WAIT_CANCELLED) __trap();
  __syncthreads();
  if (!threadIdx.x) atomicMax(&left_ns, gputime_now_ns());
}

static void time_cancels(gputime_clock *clock, int blocks, int threads) {
  std::vector<double> us;
  for (int i = 0; i < CANCELS; i++) {
    GPUTIME(gputime_reset_waits(clock, &error));
    wait_for_ever<<<blocks, threads>>>();
    nanosleep(&(const timespec &)timespec{0, 1000000 + i * 1000}, NULL);
    uint64_t start_ns = host_ns(), end_ns;
    GPUTIME(gputime_cancel_waits(clock, &error));
    VENDOR(cudaMemcpyFromSymbol(&end_ns, left_ns, sizeof end_ns));
    us.push_back((double)(int64_t)(end_ns - start_ns) / 1e3);
  }
  std::sort(us.begin(), us.end());
  printf("from a cancel until %6d threads have left: median %.0f us, 99%% %.0f us, most %.0f us\n",
         blocks * threads, us[CANCELS / 2], us[CANCELS * 99 / 100 - 1], us.back());
}

int main() {
  double *cycles;
  int sms;
  VENDOR(cudaMallocHost(&cycles, 256) ||
         cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
  cycles[16] = 0;
  gputime_clock *clock = gputime_open_cuda(0, NULL, &error);
  GPUTIME(clock && gputime_attach_cuda(clock, NULL, &error));
  poll<<<1, 1>>>(cycles);
  poll_by_hand<<<1, 1>>>(cycles + 1, (int *)(cycles + 16));
  VENDOR(cudaDeviceSynchronize());
  printf("one poll: %.1f cycles; by hand, with a flag in the host's memory: %.0f\n", cycles[0],
         cycles[1]);
  time_cancels(clock, 1, 1);
  time_cancels(clock, 8 * sms, 256);
  gputime_close(clock);
}
