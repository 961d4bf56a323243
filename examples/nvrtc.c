/* A kernel compiled at run time, and loaded as a CUlibrary (CUDA 12 or later).
 *   nvcc nvrtc.c $(pkg-config --cflags --libs gputime) -lnvrtc -lcuda
 *   ./a.out -arch=sm_90 -I"$(pkg-config --variable=includedir gputime)" */
#include <cuda.h>
#include <nvrtc.h>

#include "example.h"

static const char SOURCE[] = "#include <gputime.h>\n"
                             "extern \"C\" __global__ void stamp(unsigned long long *result) {\n"
                             "  result[0] = gputime_now_ns();\n"
                             "  result[1] = gputime_error_ns();\n"
                             "}\n";

static char *compile(int count, const char *const *options) {
  nvrtcProgram program;
  size_t size;
  VENDOR(nvrtcCreateProgram(&program, SOURCE, "stamp.cu", 0, NULL, NULL));
  nvrtcResult result = nvrtcCompileProgram(program, count, options);
  VENDOR(nvrtcGetProgramLogSize(program, &size));
  char *bytes = malloc(size);
  VENDOR(!bytes || nvrtcGetProgramLog(program, bytes));
  fputs(bytes, stderr);
  free(bytes);
  VENDOR(result || nvrtcGetCUBINSize(program, &size));
  VENDOR(!(bytes = malloc(size)) || nvrtcGetCUBIN(program, bytes) || nvrtcDestroyProgram(&program));
  printf("compiled %zu bytes\n", size);
  return bytes;
}

int main(int argc, const char **argv) {
  char *cubin = compile(argc - 1, argv + 1);
  CUcontext context;
  CUlibrary library;
  CUkernel kernel;
  uint64_t *stamp;
  VENDOR(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context));
  VENDOR(cuLibraryLoadData(&library, cubin, NULL, NULL, 0, NULL, NULL, 0));
  VENDOR(cuLibraryGetKernel(&kernel, library, "stamp") || cuMemAllocHost((void **)&stamp, 16));

  gputime_clock *clock = gputime_open_cuda_context(NULL, NULL, &error);
  GPUTIME(clock && gputime_attach_cuda_library(clock, library, NULL, &error));

  void *arguments[] = {(void *)&stamp};
  uint64_t before_ns = host_ns();
  VENDOR(cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
  VENDOR(cuCtxSynchronize());
  uint64_t after_ns = host_ns();

  gputime_close(clock);
  free(cubin);
  return judge(before_ns, stamp, after_ns);
}
