/* A runtime on the CUDA driver API that gives the host's time to a module it has loaded.
 *   gputime cc -o stamp stamp.c
 *   nvcc driver_api.c $(pkg-config --cflags --libs gputime) -lcuda && ./a.out stamp */
#include <cuda.h>

#include "example.h"

int main(int argc, char **argv) {
  need(argc == 2, "name a module built from stamp.c");
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  CUstream stream;
  uint64_t *stamp;
  VENDOR(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
  VENDOR(cuModuleLoad(&module, argv[1]) || cuModuleGetFunction(&kernel, module, "stamp"));
  VENDOR(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) || cuMemAllocHost((void **)&stamp, 16));

  gputime_clock *clock = gputime_open_cuda_context(context, NULL, &error);
  GPUTIME(clock && gputime_attach_cuda_module(clock, module, stream, &error));

  uint64_t before_ns = host_ns();
  VENDOR(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){(void *)&stamp}, NULL));
  VENDOR(cuStreamSynchronize(stream));
  uint64_t after_ns = host_ns();

  gputime_close(clock);
  return judge(before_ns, stamp, after_ns);
}
