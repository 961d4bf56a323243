/* bare_cuda IMAGE: the least that a driver-API process does to run something. */
#include "lib/cuda/driver.h"
#include "util/files.h"

int main(int argc, char **argv) {
  gputime_error storage, *error = &storage;
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  if (argc != 2) die("usage: bare_cuda IMAGE");
  bool ok = cuda_start(error) && CUDA(cuDevicePrimaryCtxRetain, &context, 0) &&
            CUDA(cuCtxPushCurrent, context) &&
            CUDA(cuModuleLoadData, &module, read_file(argv[1], &(size_t){0})) &&
            CUDA(cuModuleGetFunction, &kernel, module, "_end") &&
            CUDA(cuLaunchKernel, kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&argc}, NULL) &&
            CUDA(cuStreamSynchronize, NULL);
  if (!ok) die("%s", error->message);
}
