/* follow SECONDS: the clock's error with default options and no calls after attaching. One kernel
 * takes all of the GPU but one block's room, and idles and computes by turns. A graph is replayed
 * in that room. In each, one thread plays ping-pong with the host, which is the judge. */
#include <string.h>

#include <algorithm>
#include <vector>

#include <gputime.h>

#include "../../../examples/example.h"

#define ROUNDS 64
#define JUDGE_EVERY_NS 10000000
#define SETTLED_NS 50000000 /* The first results are shown apart, as the rate is still unknown. */

struct table {
  alignas(128) uint64_t host_ns, asked;
  alignas(128) uint64_t now_ns[ROUNDS];
  alignas(128) uint64_t before_ns[ROUNDS], bound_ns, answered;
};

struct shared {
  table tables[2];
  alignas(128) int load; /* 0 to idle, 1 to compute, 2 to stop. */
  alignas(128) unsigned long long steps_back;
};

__device__ volatile uint64_t latest_ns;
__device__ volatile int device_load;
__device__ float sink;

/* Answers the next request. False if told to stop first. */
__device__ bool answer(volatile shared *host, int which) {
  volatile table *table = &host->tables[which];
  while (table->asked == table->answered)
    if ((device_load = host->load) == 2) return false;
  for (int i = 0; i < ROUNDS;) {
    uint64_t before_ns = table->host_ns;
    if (!before_ns) continue; /* Never so; but the branch holds the read until the load is back. */
    table->now_ns[i] = gputime_now_ns();
    table->before_ns[i++] = before_ns;
  }
  table->bound_ns = gputime_error_ns();
  __threadfence_system();
  table->answered = table->answered + 1;
  return true;
}

__global__ void __launch_bounds__(1024, 2) long_kernel(volatile shared *host) {
  if (!blockIdx.x) {
    while (!threadIdx.x && answer(host, 0)) continue;
    __syncthreads();
    return;
  }
  float a = threadIdx.x, b = 1.0001f, c = 0.5f, d = 3;
  for (int load; (load = device_load) != 2;) {
    for (int i = 0; load && i < 2000; i++) a = a * b + c, d = d * c + a, c = c * b - d * 1e-9f;
    if (!load) __nanosleep(20000);
    if (threadIdx.x) continue;
    /* A time that another SM has left must be in the past. */
    uint64_t seen_ns = latest_ns;
    if (seen_ns && gputime_now_ns() < seen_ns) host->steps_back = host->steps_back + 1;
    latest_ns = gputime_now_ns();
  }
  if (a + d == 42) sink = a;
}

__global__ void __launch_bounds__(1024, 2) replayed_kernel(volatile shared *host) {
  if (!threadIdx.x) answer(host, 1);
  __syncthreads();
}

struct verdict {
  double off_ns, unsure_ns, bound_ns;
};

static verdict judge(volatile table *table) {
  uint64_t after_ns[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) table->now_ns[i] = 0;
  table->host_ns = host_ns();
  table->asked = table->asked + 1;
  for (int i = 0; i < ROUNDS;) {
    uint64_t seen_ns = table->now_ns[i], ns = host_ns();
    table->host_ns = ns;
    if (seen_ns) after_ns[i++] = ns;
  }
  while (table->answered != table->asked) continue;
  double least_ns = -1e18, most_ns = 1e18;
  for (int i = 0; i < ROUNDS; i++) {
    least_ns = std::max(least_ns, (double)(int64_t)(table->now_ns[i] - after_ns[i]));
    most_ns = std::min(most_ns, (double)(int64_t)(table->now_ns[i] - table->before_ns[i]));
  }
  return {(least_ns + most_ns) / 2, (most_ns - least_ns) / 2, (double)table->bound_ns};
}

static double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values.empty() ? 0 : values[(size_t)(share * (double)(values.size() - 1))];
}

/* A ping-pong that the host slept through cannot show the error, only that the bound is not false.
 */
static void report(const char *name, const std::vector<verdict> &verdicts) {
  std::vector<double> off, bound, unsure;
  int false_bounds = 0;
  for (verdict v : verdicts) unsure.push_back(v.unsure_ns);
  double usual_ns = quantile(unsure, 0.5);
  for (verdict v : verdicts) {
    if (v.unsure_ns < 1.5 * usual_ns) off.push_back(std::abs(v.off_ns));
    bound.push_back(v.bound_ns);
    false_bounds += std::abs(v.off_ns) - v.unsure_ns > v.bound_ns;
  }
  printf("%-22s %6zu %6zu %7.0f %7.0f %7.0f %7.0f %8.0f %7.0f %7.0f %6d\n", name, verdicts.size(),
         off.size(), usual_ns, quantile(off, 0.5), quantile(off, 0.99), quantile(off, 1),
         quantile(bound, 0.5), quantile(bound, 0.99), quantile(bound, 1), false_bounds);
}

/* The processor time of the clock's thread, by the kernel's own count. */
static double follower_s() {
  unsigned long long ns = 0;
  FILE *pipe =
      popen("cat $(grep -l 'gputime clock' /proc/$PPID/task/*/comm | sed s/comm/schedstat/)", "r");
  need(fscanf(pipe, "%llu", &ns) == 1 && !pclose(pipe), "the thread's time cannot be read");
  return (double)ns / 1e9;
}

int main(int, char **argv) {
  uint64_t length_ns = strtoull(argv[1], NULL, 10) * GPUTIME_NS_PER_S;
  volatile shared *host;
  cudaStream_t streams[2];
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  int sms, blocks_per_sm;
  VENDOR(cudaMallocHost(&host, sizeof *host));
  memset((void *)host, 0, sizeof *host);
  VENDOR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0) ||
         cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, long_kernel, 1024, 0));
  for (cudaStream_t &stream : streams)
    VENDOR(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  VENDOR(cudaStreamBeginCapture(streams[1], cudaStreamCaptureModeGlobal));
  replayed_kernel<<<1, 1024, 0, streams[1]>>>(host);
  VENDOR(cudaStreamEndCapture(streams[1], &graph) || cudaGraphInstantiate(&replay, graph, 0) ||
         cudaGraphUpload(replay, streams[1]) || cudaDeviceSynchronize());

  gputime_clock *clock = gputime_open_cuda(0, NULL, &error);
  GPUTIME(clock && gputime_attach_cuda(clock, NULL, &error));
  uint64_t start_ns = host_ns();
  long_kernel<<<sms * blocks_per_sm - 1, 1024, 0, streams[0]>>>(host);
  VENDOR(cudaGraphLaunch(replay, streams[1]));

  std::vector<verdict> early, verdicts[2];
  for (uint64_t age_ns; (age_ns = host_ns() - start_ns) < length_ns;) {
    host->load = age_ns * 6 / length_ns % 2;
    VENDOR(cudaGraphLaunch(replay, streams[1])); /* It takes the room as the last one leaves. */
    for (int which = 0; which < 2; which++)
      (age_ns < SETTLED_NS ? early : verdicts[which]).push_back(judge(&host->tables[which]));
    nanosleep(&(const timespec &)timespec{0, age_ns < SETTLED_NS ? 500000 : JUDGE_EVERY_NS}, NULL);
  }
  host->load = 2;
  VENDOR(cudaDeviceSynchronize());

  printf("%-22s %6s %6s %7s %23s %24s %6s\n", "in ns", "tries", "sharp", "judge",
         "error: median, 99%, most", "bound: median, 99%, most", "false");
  report("one long kernel", verdicts[0]);
  report("a replayed graph", verdicts[1]);
  report("both, the first 50 ms", early);
  gputime_info info;
  gputime_get_info(clock, &info);
  printf("%llu steps back between SMs; drift %.2f ppm\n", host->steps_back, info.drift_ppm);
  fflush(stdout);
  printf("the clock's thread took %.3f%% of a core\n", 100e9 * follower_s() / (double)length_ns);
  gputime_close(clock);
}
