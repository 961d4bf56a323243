/* Opening the CUDA driver, turning its results into errors, and making a context current. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>

struct cuda_driver cuda_driver;

static gputime_error start_error;

static gputime_status status_of(CUresult result) {
  switch (result) {
  case CUDA_ERROR_INVALID_DEVICE:
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_STUB_LIBRARY: return GPUTIME_NO_DEVICE;
  case CUDA_ERROR_NOT_FOUND: return GPUTIME_NOT_FOUND;
  case CUDA_ERROR_DEVICE_UNAVAILABLE: /* Another process has a compute-exclusive GPU. */
  case CUDA_ERROR_NOT_READY: return GPUTIME_BUSY;
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
  case CUDA_ERROR_INVALID_CLUSTER_SIZE:
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_VALUE:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return GPUTIME_INVALID;
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_MISALIGNED_ADDRESS: return GPUTIME_FAULT;
  default: return GPUTIME_FAILED;
  }
}

bool cuda_check(CUresult result, const char *call, gputime_error *error) {
  if (result == CUDA_SUCCESS) return true;
  const char *text = NULL;
  cuda_driver.cuGetErrorString(result, &text);
  if (result == CUDA_ERROR_LAUNCH_FAILED) text = "the kernel trapped";
  return fail_call(error, status_of(result), call, (int)result, "%s",
                   text ? text : "unknown error");
}

static bool find(void *library, const char *name, void *function, gputime_error *error) {
  return (*(void **)function = dlsym(library, name)) ||
         fail(error, GPUTIME_FAILED, "the NVIDIA driver lacks %s; install a newer one", name);
}

static void start(void) {
  gputime_error *error = &start_error;
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) {
    fail(error, GPUTIME_NO_DEVICE, "libcuda.so.1 was not found; install the NVIDIA driver");
    return;
  }
#define TRY(name) find(library, #name, (void *)&cuda_driver.name, NULL)
  TRY(cuLaunchKernelEx), TRY(cuLibraryGetGlobal), TRY(cuCtxGetId);
  /* Two macros, so that cuda.h first expands a name to its current version, such as
   * cuMemAlloc_v2. */
#define NAME_OF(name) #name
#define FIND(name) find(library, NAME_OF(name), (void *)&cuda_driver.name, error) &&
  (void)(CUDA_FUNCTIONS(FIND) CUDA(cuInit, 0));
}

bool cuda_start(gputime_error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  if (start_error.status && error) *error = start_error;
  return !start_error.status;
}

bool cuda_library_variable(struct CUlib_st *library, const char *name, CUdeviceptr *address,
                           size_t *size, gputime_error *error) {
  return cuda_driver.cuLibraryGetGlobal
             ? CUDA(cuLibraryGetGlobal, address, size, library, name)
             : fail(error, GPUTIME_INVALID, "this NVIDIA driver is too old to have a CUlibrary");
}

/* While any thread of the program captures a graph, a call that waits would invalidate the capture,
 * unless it is made in relaxed mode. So that mode is swapped in with our context. This holds
 * whichever mode is swapped out. */
static _Thread_local CUstreamCaptureMode other_mode = CU_STREAM_CAPTURE_MODE_RELAXED;

bool cuda_push(CUcontext context, gputime_error *error) {
  if (!CUDA(cuCtxPushCurrent, context)) return false;
  cuda_driver.cuThreadExchangeStreamCaptureMode(&other_mode);
  return true;
}

bool cuda_leave(bool result) {
  CUcontext ours;
  cuda_driver.cuThreadExchangeStreamCaptureMode(&other_mode);
  cuda_driver.cuCtxPopCurrent(&ours);
  return result;
}

/* Fails after cudaDeviceReset(). The same handle then names a new context, in which our old
 * addresses may belong to other allocations. */
static bool is_same_context(struct cuda_device *cuda, gputime_error *error) {
  unsigned long long id = 0;
  CUresult result = cuda_driver.cuCtxGetId ? cuda_driver.cuCtxGetId(cuda->context, &id) : 0;
  if (status_of(result) == GPUTIME_FAULT) return cuda_check(result, "cuCtxGetId", error);
  if (!cuda->stream) cuda->context_id = id;
  return (!result && id == cuda->context_id) ||
         fail(error, GPUTIME_FAULT, "the CUDA context has been destroyed or reset");
}

bool cuda_enter(struct cuda_device *cuda, gputime_error *error) {
  if (!cuda->context &&
      !(cuda->primary = CUDA(cuDevicePrimaryCtxRetain, &cuda->context, cuda->handle)))
    return false;
  if (!is_same_context(cuda, error) || !cuda_push(cuda->context, error)) return false;
  /* Our stream waits for no other and has the highest priority, so that a sync gets in on a busy
   * GPU. */
  int lowest, highest;
  return cuda->stream ||
         (CUDA(cuCtxGetStreamPriorityRange, &lowest, &highest) &&
          CUDA(cuStreamCreateWithPriority, &cuda->stream, CU_STREAM_NON_BLOCKING, highest)) ||
         cuda_leave(false);
}
