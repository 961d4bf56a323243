/* Stands in for the CUDA driver, with two GPUs whose contexts cannot be had. Each belongs to
 * another process for as long as the file $BUSY_FILE exists, and is then out of memory. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cuda.h>

CUresult cuDeviceGetCount(int *count) { return *count = 2, CUDA_SUCCESS; }

CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  return snprintf(name, (size_t)len, "GPU %d", dev), CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  (void)dev;
  *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE               ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS
        : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9
        : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? 0
                                                                 : 1024;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
  *pctx = NULL;
  const char *busy = getenv("BUSY_FILE");
  FILE *log = busy ? fopen(busy, "r+e") : NULL;
  if (!log) return CUDA_ERROR_OUT_OF_MEMORY;
  fclose(log);
  log = fopen("tried", "ae");
  if (log) fprintf(log, "%d %d\n", dev, getpid()), fclose(log);
  return CUDA_ERROR_DEVICE_UNAVAILABLE;
}
