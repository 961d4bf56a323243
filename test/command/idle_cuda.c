/* The rest of busy_cuda.c's driver: every other function does nothing, and succeeds. */
#include "lib/cuda/driver.h"

#define NAME_OF(name) #name
#define IDLE(name)                                                         \
  __attribute__((weak)) CUresult idle_##name(void) __asm__(NAME_OF(name)); \
  CUresult idle_##name(void) { return CUDA_SUCCESS; }
CUDA_FUNCTIONS(IDLE)
