/* An open AMD GPU, and the parts of the back end that work on it. */
#ifndef GPUTIME_HSA_GPU_H
#define GPUTIME_HSA_GPU_H

#include <stdatomic.h>

#include "lib/clock/stamps.h"
#include "metadata.h"
#include "rocr.h"

/* Host memory that the GPU can reach. Copies pass through it, or ROCr would pin pages for each. */
struct gpu_buffers {
  char kernargs[KERNARG_BYTES];
  char staging[1 << 16];
};

struct gpu {
  struct device device;
  hsa_agent_t agent;
  bool adopted;
  char isa[128]; /* The target with its modes: "gfx90a:sramecc+:xnack-". */
  hsa_amd_memory_pool_t host_pool, device_pool;
  uint64_t timeout_hz; /* The unit of ROCr's timeouts, which is not the GPU's tick. */

  /* Made on first use. */
  struct gpu_buffers *buffers;
  hsa_queue_t *queue, *retired_queue;
  hsa_signal_t done, marker;

  bool profiling; /* The queue stamps its packets. */
  bool running;
  struct stamps stamps;
  _Atomic hsa_status_t queue_error;
};

static inline struct gpu *gpu_of(struct device *device) { return (struct gpu *)device; }

/* agent.c */
bool agent_count(int *count, gputime_error *error);
bool agent_at(int ordinal, hsa_agent_t *agent, gputime_error *error);
bool agent_describe(struct gpu *gpu, gputime_error *error);

/* memory.c */
void *gpu_allocate(struct device *device, size_t size, bool shared, gputime_error *error);
void gpu_free(struct device *device, void *address, bool shared);
bool gpu_need_buffers(struct gpu *gpu, gputime_error *error);
bool gpu_write(struct device *device, void *to, const void *from, size_t size,
               gputime_error *error);
bool gpu_read(struct device *device, void *to, const void *from, size_t size, gputime_error *error);
bool gpu_peek(struct device *device, void *to, const void *from, size_t size);

/* module.c */
void *gpu_load(struct device *device, struct code code, gputime_error *error);
void *gpu_load_probe(struct device *device, gputime_error *error);
void gpu_unload(struct device *device, void *handle);
void *gpu_variable(struct device *device, void *module, const char *name, size_t *size,
                   gputime_error *error);
void *gpu_variable_in(struct device *device, hsa_executable_t executable, const char *name,
                      size_t *size, gputime_error *error);
void *gpu_kernel(struct device *device, void *module, const char *name, gputime_error *error);

/* dispatch.c: fills in the kernargs, and all of the packet but its header. */
bool dispatch_prepare(struct gpu *gpu, const struct launch *launch,
                      hsa_kernel_dispatch_packet_t *packet, gputime_error *error);

/* queue.c */
union packet {
  uint32_t words[16];
  hsa_kernel_dispatch_packet_t dispatch;
  hsa_barrier_and_packet_t barrier;
};

/* Fills in a slot that has been reserved, with a barrier bit, and rings the doorbell. */
void queue_publish(hsa_queue_t *queue, uint64_t index, hsa_packet_type_t type,
                   const union packet *packet);
bool gpu_launch(struct device *device, const struct launch *launch, gputime_error *error);
bool gpu_wait(struct device *device, uint64_t timeout_ns, gputime_error *error);
bool gpu_times(struct device *device, uint64_t *start_ns, uint64_t *end_ns, gputime_error *error);
void gpu_close_queue(struct gpu *gpu);

/* fault.c */
bool fault_listen(gputime_error *error);
void fault_on_queue_error(hsa_status_t status, hsa_queue_t *queue, void *gpu);
void fault_set_running(struct gpu *gpu, bool running);
/* False once a memory fault or a reset has stopped every queue of the process. */
bool fault_process_sound(gputime_error *error);
/* The same, and false too once this GPU's own queue has stopped. */
bool fault_queue_sound(struct gpu *gpu, gputime_error *error);

#endif
