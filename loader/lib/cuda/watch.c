/* Watches the checks of a CUmodule or a CUlibrary, through the driver. The `context` of such a
 * gputime_module is the device address of its __gputime_test_record. */
#include <gputime/watch.h>

#include <gputime/abi/test.h>

#include "driver.h"

static int pin(const void *variable, void *memory, size_t size, void **on_device) {
  (void)variable;
  return (int)(cuda_driver.cuMemHostRegister(memory, size, CU_MEMHOSTREGISTER_DEVICEMAP)
                   ?: cuda_driver.cuMemHostGetDevicePointer((CUdeviceptr *)on_device, memory, 0));
}

static int unpin(const void *variable, void *memory) {
  (void)variable;
  return (int)cuda_driver.cuMemHostUnregister(memory);
}

static int read_variable(const void *variable, void *to, size_t size) {
  return (int)cuda_driver.cuMemcpyDtoHAsync(to, (CUdeviceptr)variable, size, NULL);
}

static int write_variable(const void *variable, const void *from, size_t size) {
  return (int)cuda_driver.cuMemcpyHtoDAsync((CUdeviceptr)variable, from, size, NULL);
}

static int wait_for_context(const void *variable) {
  (void)variable;
  return (int)cuda_driver.cuCtxSynchronize();
}

static gputime_watch *watch_variable(CUdeviceptr address, size_t size, gputime_error *error) {
  static const gputime_runtime DRIVER = {pin, unpin, read_variable, write_variable,
                                         wait_for_context};
  if (size == sizeof(gputime_test_record))
    return gputime_watch_modules(&(gputime_module){&DRIVER, (const void *)address}, error);
  fail(error, GPUTIME_INVALID,
       "the module's checks are of another version of gputime; compile it again");
  return NULL;
}

gputime_watch *gputime_watch_cuda_module(CUmodule module, gputime_error *error) {
  CUdeviceptr address;
  size_t size;
  return cuda_start(error) &&
                 CUDA(cuModuleGetGlobal, &address, &size, module, GPUTIME_RECORD_SYMBOL)
             ? watch_variable(address, size, error)
             : NULL;
}

gputime_watch *gputime_watch_cuda_library(struct CUlib_st *library, gputime_error *error) {
  CUdeviceptr address;
  size_t size;
  return cuda_start(error) &&
                 cuda_library_variable(library, GPUTIME_RECORD_SYMBOL, &address, &size, error)
             ? watch_variable(address, size, error)
             : NULL;
}
