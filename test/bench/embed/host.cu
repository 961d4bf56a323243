/* host CUBIN INCLUDE_FLAG...: reads.cu from nvcc's cubin and through NVRTC, then the host's calls.
 */
#include <cuda.h>
#include <nvrtc.h>

#include <algorithm>
#include <vector>

#include <gputime.h>

#include "../../../examples/example.h"

static CUmodule compile(int count, char **options) {
  nvrtcProgram program;
  size_t size;
  VENDOR(nvrtcCreateProgram(&program, "#include <reads.cu>", "all.cu", 0, NULL, NULL));
  VENDOR(nvrtcCompileProgram(program, count, options) || nvrtcGetCUBINSize(program, &size));
  std::vector<char> cubin(size);
  CUmodule module;
  VENDOR(nvrtcGetCUBIN(program, cubin.data()) || cuModuleLoadData(&module, cubin.data()));
  return module;
}

static void measure_reads(const char *compiler, gputime_clock *clock, CUmodule module) {
  gputime_page page;
  uint64_t *cycles;
  void *arguments[] = {&page, &cycles};
  gputime_get_page(clock, &page);
  GPUTIME(gputime_attach_cuda_module(clock, module, NULL, &error));
  VENDOR(cudaMallocHost(&cycles, sizeof *cycles));
  for (const char *name :
       {"raw_read", "now_ns", "page_now_ns", "held_now_ns", "error_ns", "deadline_passed",
        "deadline_left_ns", "deadline_after", "duration_ns", "stopwatch"}) {
    CUfunction kernel;
    uint64_t best_ns = GPUTIME_UNKNOWN;
    VENDOR(cuModuleGetFunction(&kernel, module, name));
    for (int run = 0; run < 20; run++) {
      VENDOR(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL) ||
             cuCtxSynchronize());
      uint64_t start_ns = host_ns();
      for (int i = 0; i < 8; i++)
        VENDOR(cuLaunchKernel(kernel, 2112, 1, 1, 256, 1, 1, 0, NULL, arguments, NULL));
      VENDOR(cuCtxSynchronize());
      best_ns = std::min(best_ns, (host_ns() - start_ns) / 8);
    }
    printf("%-6s %-16s %6.1f cycles %6.0f G calls/s\n", compiler, name, *cycles / 1000.0,
           2112.0 * 256 * 1000 / best_ns);
  }
}

template <class Call> static void measure(const char *name, int runs, Call call) {
  std::vector<uint64_t> ns;
  int refused = 0;
  for (int i = 0; i < runs; i++) {
    uint64_t start_ns = host_ns();
    refused += !call();
    ns.push_back(host_ns() - start_ns);
    nanosleep(&(const timespec &)timespec{0, 100000}, NULL);
  }
  std::sort(ns.begin(), ns.end());
  printf("%-36s %9.2f %9.2f %9.2f %4d of %d\n", name, ns[runs / 2] / 1e3, ns[runs * 99 / 100] / 1e3,
         ns.back() / 1e3, refused, runs);
}

__global__ void occupy(volatile bool *stop) {
  while (!threadIdx.x && !*stop) gputime_sleep_ns(1000000); /* More polling would fill the bus. */
  __syncthreads();
}

int main(int argc, char **argv) {
  CUmodule module;
  cudaStream_t idle, busy;
  volatile bool *stop;
  VENDOR(cudaMallocHost(&stop, 1) || cuModuleLoad(&module, argv[1]));
  VENDOR(cudaStreamCreateWithFlags(&idle, cudaStreamNonBlocking) ||
         cudaStreamCreateWithFlags(&busy, cudaStreamNonBlocking));
  gputime_clock *clock = gputime_open_cuda(0, NULL, &error);
  GPUTIME(clock);
  measure_reads("nvcc", clock, module);
  measure_reads("NVRTC", clock, compile(argc - 2, argv + 2));

  gputime_page page;
  auto sync = [&] { return gputime_sync(clock, NULL); };
  auto attach = [&] { return gputime_attach_cuda_module(clock, module, idle, NULL); };
  printf("\n%-36s %9s %9s %9s %s\n", "host call, in us", "median", "99%", "most", "  refused");
  measure("open and close", 20, [] {
    gputime_clock *other = gputime_open_cuda(0, NULL, NULL);
    return gputime_close(other), other != NULL;
  });
  measure("sync", 500, sync);
  measure("get_page", 500, [&] { return gputime_get_page(clock, &page), true; });
  measure("ticks_to_host_ns", 500, [&] { return gputime_ticks_to_host_ns(clock, 1) != 0; });
  measure("attach again", 500, attach);

  for (int blocks : {1, 4096}) {
    VENDOR(cudaDeviceSynchronize());
    *stop = false;
    occupy<<<blocks, 1024, 0, busy>>>(stop);
    measure(blocks == 1 ? "sync, beside a kernel" : "sync, on a full GPU", 500, sync);
    measure(blocks == 1 ? "attach, beside a kernel" : "attach, on a full GPU", 100, attach);
    *stop = true;
  }
  gputime_close(clock);
}
