/* AMD GPUs, through ROCr. See docs/amd.md. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

static gputime_error start_error;

static void start_once(void) { (void)(rocr_retain(&start_error) && fault_listen(&start_error)); }

/* Starts the runtime and installs our fault handler. The first is slow and the second cannot be
 * undone, so both last as long as the process. */
static bool start(gputime_error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_once);
  if (start_error.status && error) *error = start_error;
  return !start_error.status;
}

static bool count_devices(int *count, gputime_error *error) {
  return start(error) && agent_count(count, error);
}

static struct device *describe(hsa_agent_t agent, bool adopted, gputime_error *error) {
  struct gpu *gpu = malloc(sizeof *gpu);
  if (!gpu) return fail_no_memory(error), NULL;
  *gpu = (struct gpu){{.backend = &hsa_backend}, .agent = agent, .adopted = adopted};
  if (agent_describe(gpu, error)) return &gpu->device;
  free(gpu);
  return NULL;
}

/* ROCr sizes a queue's scratch memory for every wave that the GPU can hold, unless that passes a
 * limit; then it sizes it for the launch. On an MI300X the limit is 24 GiB, so one thread's stack
 * would take 10 GiB. This is the limit of the GPUs that refuse the call. */
#define SCRATCH_LIMIT_BYTES (140 << 20)

static struct device *open_device(int ordinal, gputime_error *error) {
  hsa_agent_t agent;
  if (!start(error) || !agent_at(ordinal, &agent, error)) return NULL;
  if (rocr.set_scratch_limit) rocr.set_scratch_limit(agent, SCRATCH_LIMIT_BYTES);
  return describe(agent, false, error);
}

/* ROCr would use any handle as a pointer and crash, so look for it among the real ones. */
static bool is_gpu(uint64_t handle, gputime_error *error) {
  struct gpus gpus;
  if (!agent_list(&gpus, error)) return false;
  for (int i = 0; i < gpus.count; i++)
    if (gpus.agents[i].handle == handle) return true;
  return fail(error, GPUTIME_INVALID, "0x%lx is not the handle of a GPU agent", handle);
}

/* Opens a GPU in a runtime that the caller also uses. This holds a reference to the runtime until
 * it is closed, and leaves memory faults to the caller's own handler. */
static struct device *adopt(uint64_t handle, gputime_error *error) {
  if (!rocr_retain(error)) return NULL;
  struct device *device =
      is_gpu(handle, error) ? describe((hsa_agent_t){handle}, true, error) : NULL;
  if (!device) rocr.hsa_shut_down();
  return device;
}

static struct device *share(struct device *device, gputime_error *error) {
  struct gpu *gpu = gpu_of(device), *other = calloc(1, sizeof *other);
  if (!other) return fail_no_memory(error), NULL;
  if (gpu->adopted && !rocr_retain(error)) return free(other), NULL;
  return memcpy(other, gpu, offsetof(struct gpu, buffers));
}

static void close_device(struct device *device) {
  struct gpu *gpu = gpu_of(device);
  /* After a memory fault, ROCr 5.2 may wait for ever to destroy a queue, so leak the handle
   * instead. An adopted device is not told of faults; there, the sign is a kernel that has not
   * ended. */
  gputime_error error;
  if (!fault_process_sound(NULL) ||
      (gpu->adopted && !gpu_wait(device, 0, &error) && error.status == GPUTIME_BUSY))
    return;
  gpu_close_queue(gpu);
  if (gpu->buffers) gpu_free(device, gpu->buffers, true);
  if (gpu->adopted) rocr.hsa_shut_down();
  free(gpu);
}

const struct backend hsa_backend = {
    .name = "hsa",
    .visible_variable = "ROCR_VISIBLE_DEVICES",
    /* Or ROCr may write all of the GPU's memory to a file for each test that traps. */
    .quick_start_variable = "HSA_DISABLE_COREDUMP_ON_EXCEPTION",
    .count = count_devices,
    .open = open_device,
    .adopt = adopt,
    .share = share,
    .close = close_device,
    .allocate = gpu_allocate,
    .allocate_live = gpu_allocate_live,
    .reserve = gpu_reserve,
    .free = gpu_free,
    .write = gpu_write,
    .read = gpu_read,
    .copy = gpu_copy,
    .clear = gpu_clear,
    .peek = gpu_peek,
    .load = gpu_load,
    .load_probe = gpu_load_probe,
    .unload = gpu_unload,
    .variable = gpu_variable,
    .kernel = gpu_kernel,
    .launch = gpu_launch,
    .wait = gpu_wait,
    .times = gpu_times,
    .stamp = gpu_stamp,
};
