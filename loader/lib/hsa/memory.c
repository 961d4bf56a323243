/* Allocations and copies. ROCr does both on queues of its own, which a memory fault stops too. */
#include <string.h>

#include <gputime/detail/elapsed.h>

#include "gpu.h"
#include "lib/peek.h"

void gpu_free(struct device *device, void *address, bool shared) {
  (void)device, (void)shared;
  rocr.hsa_amd_memory_pool_free(address);
}

static void *allocate_in(struct gpu *gpu, hsa_amd_memory_pool_t pool, size_t size, bool zeroed,
                         gputime_error *error) {
  size_t words = size / 4 + (size % 4 || !size); /* A fill goes by words. */
  void *address;
  if (!fault_process_sound(error) ||
      !ROCR(hsa_amd_memory_pool_allocate, pool, 4 * words, 0, &address))
    return NULL;
  if (pool.handle != gpu->host_pool.handle) {
    if (!zeroed || ROCR(hsa_amd_memory_fill, address, 0, words)) return address;
  } else if (ROCR(hsa_amd_agents_allow_access, 1, &gpu->agent, NULL, address)) {
    return zeroed ? memset(address, 0, size) : address;
  }
  rocr.hsa_amd_memory_pool_free(address);
  return NULL;
}

void *gpu_reserve(struct device *device, size_t size, gputime_error *error) {
  return allocate_in(gpu_of(device), gpu_of(device)->device_pool, size, false, error);
}

void *gpu_allocate(struct device *device, size_t size, bool shared, gputime_error *error) {
  struct gpu *gpu = gpu_of(device);
  return allocate_in(gpu, shared ? gpu->host_pool : gpu->device_pool, size, true, error);
}

/* Only fine-grained memory is coherent while a kernel runs. */
void *gpu_allocate_live(struct device *device, size_t size, gputime_error *error) {
  return allocate_in(gpu_of(device), gpu_of(device)->live_pool, size, true, error);
}

bool gpu_need_buffers(struct gpu *gpu, gputime_error *error) {
  if (!gpu->buffers) gpu->buffers = gpu_allocate(&gpu->device, sizeof *gpu->buffers, true, error);
  return gpu->buffers;
}

static bool copy(struct gpu *gpu, char *to, const char *from, size_t size, bool to_gpu,
                 gputime_error *error) {
  if (!fault_process_sound(error) || !gpu_need_buffers(gpu, error)) return false;
  char *staging = gpu->buffers->staging;
  for (size_t at = 0, part; at < size; at += part) {
    part = size - at < sizeof gpu->buffers->staging ? size - at : sizeof gpu->buffers->staging;
    if (to_gpu) memcpy(staging, from + at, part);
    if (!ROCR(hsa_memory_copy, to_gpu ? to + at : staging, to_gpu ? staging : from + at, part))
      return false;
    if (!to_gpu) memcpy(to + at, staging, part);
  }
  return true;
}

bool gpu_write(struct device *device, void *to, const void *from, size_t size,
               gputime_error *error) {
  return copy(gpu_of(device), to, from, size, true, error);
}

bool gpu_read(struct device *device, void *to, const void *from, size_t size,
              gputime_error *error) {
  return copy(gpu_of(device), to, from, size, false, error);
}

/* ROCr takes a range that lies in none of its allocations for host memory, and would crash in
 * memcpy() if it were invalid. So peek_host() reads those. */
bool gpu_peek(struct device *device, void *to, const void *from, size_t size) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  if (rocr.hsa_amd_pointer_info((void *)from, &info, NULL, NULL, NULL)) return false;
  uintptr_t offset = (uintptr_t)from - (uintptr_t)info.agentBaseAddress;
  return size <= gputime_saturating_sub(info.sizeInBytes, offset)
             ? gpu_read(device, to, from, size, NULL)
             : peek_host(to, from, size);
}

bool gpu_clear(struct device *device, void *address, size_t size, gputime_error *error) {
  (void)device;
  return fault_process_sound(error) && ROCR(hsa_amd_memory_fill, address, 0, size / 4);
}
