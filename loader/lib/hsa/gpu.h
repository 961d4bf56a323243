/* An open AMD GPU, and the parts of the back end that work on it. */
#ifndef GPUTIME_HSA_GPU_H
#define GPUTIME_HSA_GPU_H

#include <stdatomic.h>

#include "lib/clock/stamps.h"
#include "metadata.h"
#include "rocr.h"

/* Host memory that the GPU can reach. Copies pass through `staging`, or ROCr would pin pages for
 * each. */
struct gpu_buffers {
  char kernargs[KERNARG_BYTES];
  char staging[1 << 16];
};

/* A hardware queue. Its commands are called packets. */
struct queue {
  hsa_queue_t *ring;
  hsa_agent_t agent;
  bool profiling; /* It notes when each packet ran. This must be chosen before its first one. */
  _Atomic hsa_status_t error; /* Why it has stopped for good, or 0. */
  struct queue *next;         /* Among the spare ones. */
};

struct gpu {
  struct device device;
  hsa_agent_t agent;
  bool adopted;  /* From adopt(), so the runtime's faults are the caller's. */
  char isa[128]; /* The target with its modes: "gfx90a:sramecc+:xnack-". */
  /* For shared, ordinary and live memory. */
  hsa_amd_memory_pool_t host_pool, device_pool, live_pool;
  uint64_t timeout_hz; /* The unit of ROCr's timeouts, which is not the GPU's tick. */

  /* Made on first use. share() copies only the fields above. */
  struct gpu_buffers *buffers;
  struct queue *queue;
  hsa_signal_t done, marker; /* Each falls to 0 when a kernel or copy, or a marker, is done. */

  bool running;         /* A kernel or a copy has not been seen to end. */
  struct stamps stamps; /* Those of the last marker and stamped launch. */
};

static inline struct gpu *gpu_of(struct device *device) { return (struct gpu *)device; }

/* agent.c */
#define MOST_GPUS 256 /* The driver has device files for no more. */
struct gpus {
  int count;
  hsa_agent_t agents[MOST_GPUS];
};
/* Every GPU that ROCr shows, in its order. */
bool agent_list(struct gpus *gpus, gputime_error *error);
/* Fills in the GPU's names, limits and memory pools, from its `agent`. */
bool agent_describe(struct gpu *gpu, gputime_error *error);

/* visible.c: the GPUs that the user has chosen, by HIP's numbers. If there is none, each says why.
 */
bool agent_count(int *count, gputime_error *error);
bool agent_at(int ordinal, hsa_agent_t *agent, gputime_error *error);
bool agent_ordinal(hsa_agent_t agent, int *ordinal, gputime_error *error);

/* pool.c: takes a queue for the caller alone, and gives it back instead of destroying it; NULL does
 * nothing. Say that it is `idle` if all its packets have completed. Otherwise it is destroyed,
 * which stops them. */
struct queue *queue_take(hsa_agent_t agent, bool profiling, gputime_error *error);
void queue_give_back(struct queue *queue, bool idle);

/* memory.c. Here and below, a gpu_*() that takes a struct device is the back end's function of that
 * name: see lib/device.h. */
void *gpu_reserve(struct device *device, size_t size, gputime_error *error);
void *gpu_allocate(struct device *device, size_t size, bool shared, gputime_error *error);
void *gpu_allocate_live(struct device *device, size_t size, gputime_error *error);
void gpu_free(struct device *device, void *address, bool shared);
/* Makes `buffers`, unless it exists. */
bool gpu_need_buffers(struct gpu *gpu, gputime_error *error);
bool gpu_write(struct device *device, void *to, const void *from, size_t size,
               gputime_error *error);
bool gpu_read(struct device *device, void *to, const void *from, size_t size, gputime_error *error);
bool gpu_clear(struct device *device, void *address, size_t size, gputime_error *error);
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

bool gpu_launch(struct device *device, const struct launch *launch, gputime_error *error);
bool gpu_copy(struct device *device, void *to, const void *from, size_t size, gputime_error *error);
bool gpu_stamp(struct device *device, uint64_t deadline_ns, struct stamp *stamp,
               gputime_error *error);
bool gpu_wait(struct device *device, uint64_t timeout_ns, gputime_error *error);
bool gpu_times(struct device *device, uint64_t *start_ns, uint64_t *end_ns, gputime_error *error);
void gpu_close_queue(struct gpu *gpu);

/* fault.c */
/* Installs the handler, which lasts as long as the process. */
bool fault_listen(gputime_error *error);
/* Sets `running`. The handler accepts a fault only while one of our kernels runs. */
void fault_set_running(struct gpu *gpu, bool running);
/* False once a memory fault or a reset has stopped every queue of the process. */
bool fault_process_sound(gputime_error *error);
/* The same, and false too once this GPU's own queue has stopped. */
bool fault_queue_sound(struct gpu *gpu, gputime_error *error);

#endif
