/* The CUDA driver, opened at run time, and the parts of the back end that use it. */
#ifndef GPUTIME_CUDA_DRIVER_H
#define GPUTIME_CUDA_DRIVER_H

#include <cuda.h>

#include "lib/clock/stamps.h"

/* Use the first version of this, as drivers before 12.8 have no other. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *ms, CUevent start, CUevent end);

#define CUDA_FUNCTIONS(X)        \
  X(cuCtxGetCurrent)             \
  X(cuCtxGetDevice)              \
  X(cuCtxGetLimit)               \
  X(cuCtxGetStreamPriorityRange) \
  X(cuCtxPopCurrent)             \
  X(cuCtxPushCurrent)            \
  X(cuCtxSetLimit)               \
  X(cuCtxSynchronize)            \
  X(cuDeviceGet)                 \
  X(cuDeviceGetAttribute)        \
  X(cuDeviceGetCount)            \
  X(cuDeviceGetName)             \
  X(cuDevicePrimaryCtxRelease)   \
  X(cuDevicePrimaryCtxRetain)    \
  X(cuEventCreate)               \
  X(cuEventDestroy)              \
  X(cuEventElapsedTime)          \
  X(cuEventQuery)                \
  X(cuEventRecord)               \
  X(cuFuncGetAttribute)          \
  X(cuFuncSetAttribute)          \
  X(cuGetErrorString)            \
  X(cuInit)                      \
  X(cuLaunchCooperativeKernel)   \
  X(cuLaunchKernel)              \
  X(cuMemAlloc)                  \
  X(cuMemFree)                   \
  X(cuMemFreeHost)               \
  X(cuMemHostAlloc)              \
  X(cuMemHostGetDevicePointer)   \
  X(cuMemHostRegister)           \
  X(cuMemHostUnregister)         \
  X(cuMemcpyAsync)               \
  X(cuMemcpyDtoHAsync)           \
  X(cuMemcpyHtoDAsync)           \
  X(cuMemsetD8Async)             \
  X(cuModuleGetFunction)         \
  X(cuModuleGetGlobal)           \
  X(cuModuleLoadData)            \
  X(cuModuleUnload)              \
  X(cuStreamCreateWithPriority)  \
  X(cuStreamDestroy)             \
  X(cuStreamQuery)               \
  X(cuStreamSynchronize)         \
  X(cuThreadExchangeStreamCaptureMode)

extern struct cuda_driver {
#define DECLARE(name) __typeof__(name) *name;
  CUDA_FUNCTIONS(DECLARE)
#undef DECLARE
  /* Null in older drivers: they came with CUDA 11.8 and 12.0. */
  CUresult (*cuLaunchKernelEx)(const CUlaunchConfig *, CUfunction, void **, void **);
  CUresult (*cuLibraryGetGlobal)(CUdeviceptr *, size_t *, struct CUlib_st *, const char *);
  CUresult (*cuCtxGetId)(CUcontext, unsigned long long *);
} cuda_driver;

/* Opens and starts the driver, once. If that failed, each call gives the same error. */
bool cuda_start(gputime_error *error);

/* Returns true for CUDA_SUCCESS. Otherwise it fills in `error` for the call of that name. */
bool cuda_check(CUresult result, const char *call, gputime_error *error);

/* Calls the driver, and on failure fills in the `error` in scope and gives false. */
#define CUDA(name, ...) cuda_check(cuda_driver.name(__VA_ARGS__), #name, error)

/* cuLibraryGetGlobal() in the current context. It fails with a driver older than CUDA 12.0. */
bool cuda_library_variable(struct CUlib_st *library, const char *name, CUdeviceptr *address,
                           size_t *size, gputime_error *error);

/* A handle's events. The first three time a launch (stamps.c), and the last two take turns as the
 * clock's stamps (beside.c). */
enum { CUDA_MARKER, CUDA_START, CUDA_END, CUDA_LAST, CUDA_NEXT, CUDA_EVENTS };

struct cuda_device {
  struct device device;
  CUdevice handle;
  int major, minor;              /* The compute capability. */
  CUcontext context;             /* Made on first use, as that takes 50 ms. */
  bool primary;                  /* It is the primary context, which we must release. */
  unsigned long long context_id; /* Tells it from the one that takes its place after a reset. */
  CUstream stream;               /* The handle's own. Made on first use. */
  CUevent events[CUDA_EVENTS];   /* Made on first use. */
  struct stamps stamps;          /* Those of the last stamped launch. */
  struct stamp last_stamp;       /* That of events[CUDA_LAST]; 0 ticks if there has been none. */
  uint64_t stamp_sent_ns;        /* When events[CUDA_NEXT] was recorded... */
  bool stamp_pending;            /* ...and whether it has yet to be seen. */
};

static inline struct cuda_device *cuda_of(struct device *device) {
  return (struct cuda_device *)device;
}

/* cuda_enter() makes the device's context current, and creates it and the stream if need be.
 * cuda_push() makes any context current. If either succeeds, undo it with cuda_leave(), which
 * returns its argument. They must not be nested. */
bool cuda_enter(struct cuda_device *cuda, gputime_error *error);
bool cuda_push(CUcontext context, gputime_error *error);
bool cuda_leave(bool result);

/* Evaluates a condition with the context current. */
#define IN_CONTEXT(cuda, ...) (cuda_enter(cuda, error) && cuda_leave(__VA_ARGS__))

/* Makes one of the current context's limits at least `size`. `flag` is the option that asked for
 * it, for the error's message. */
bool cuda_raise_limit(CUlimit limit, size_t size, const char *flag, gputime_error *error);

/* From launch.c: the back end's launch(). */
bool cuda_launch(struct device *device, const struct launch *asked, gputime_error *error);

/* From stamps.c. The first two go around a launch, with the context current. */
bool cuda_stamp_start(struct cuda_device *cuda, gputime_error *error);
bool cuda_stamp_end(struct cuda_device *cuda, gputime_error *error);
bool cuda_times(struct device *device, uint64_t *start_ns, uint64_t *end_ns, gputime_error *error);
void cuda_free_events(struct cuda_device *cuda);

/* From beside.c: the back end's functions of the same names. */
struct device *cuda_share(struct device *device, gputime_error *error);
void *cuda_allocate_live(struct device *device, size_t size, gputime_error *error);
bool cuda_copy(struct device *device, void *to, const void *from, size_t size,
               gputime_error *error);
bool cuda_stamp(struct device *device, uint64_t deadline_ns, struct stamp *stamp,
                gputime_error *error);

#endif
