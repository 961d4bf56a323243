/* The ioctls of /dev/kfd. */
#include <errno.h>
#include <sys/ioctl.h>

#include "driver.h"

#define CALL(name) _IOC_NR(AMDKFD_IOC_##name)
#define RUNTIME_ENABLE 0x25 /* Newer than Linux 6.1's header. */

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;

static struct queue *queues[QUEUES];

/* With no SDMA queues, ROCr uses its own kernels for every copy. */
static int create_queue(struct kfd_ioctl_create_queue_args *args) {
  u32 id = 0;
  while (id < QUEUES && queues[id]) id++;
  if (args->queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL || id == QUEUES) return EINVAL;
  queues[id] = queue_start(args->gpu_id, args->read_pointer_address, args->ctx_save_restore_address,
                           &doorbells[id]);
  args->queue_id = id;
  args->doorbell_offset = id * sizeof *doorbells;
  return 0;
}

/* The queue's thread may need the lock before it can end. */
static int destroy_queue(u32 id) {
  pthread_mutex_unlock(&driver_lock);
  queue_stop(queues[id]);
  pthread_mutex_lock(&driver_lock);
  queues[id] = NULL;
  return 0;
}

static int get_apertures(struct kfd_ioctl_get_process_apertures_new_args *args) {
  struct kfd_process_device_apertures *next = (void *)args->kfd_process_device_apertures_ptr;
  for (u32 gpu = 1; gpu <= chip.count; gpu++)
    *next++ = (struct kfd_process_device_apertures){.lds_base = SHARED_BASE,
                                                    .lds_limit = SHARED_BASE + UINT32_MAX,
                                                    .scratch_base = PRIVATE_BASE,
                                                    .scratch_limit = PRIVATE_BASE + UINT32_MAX,
                                                    .gpuvm_base = 16 * PAGE_BYTES,
                                                    .gpuvm_limit = (1ULL << 47) - 1,
                                                    .gpu_id = gpu};
  args->num_of_nodes = chip.count;
  return 0;
}

static int get_clocks(struct kfd_ioctl_get_clock_counters_args *args) {
  args->gpu_clock_counter = args->gpu_id ? counter(args->gpu_id, chip.hz) : 0;
  args->cpu_clock_counter = clock_ns(CLOCK_MONOTONIC_RAW);
  args->system_clock_counter = clock_ns(CLOCK_BOOTTIME);
  args->system_clock_freq = SECOND;
  return 0;
}

static int set_xnack(struct kfd_ioctl_set_xnack_mode_args *args) {
  if (args->xnack_enabled > 0) return EPERM;
  args->xnack_enabled = 0;
  return 0;
}

/* A call is known by its number alone, because its structure grows from version to version. */
int kfd_answer(unsigned number, void *args) {
  switch (number) {
  case CALL(GET_VERSION):
    *(struct kfd_ioctl_get_version_args *)args = (struct kfd_ioctl_get_version_args){1, 14};
    return 0;
  case CALL(GET_PROCESS_APERTURES_NEW): return get_apertures(args);
  case CALL(GET_CLOCK_COUNTERS): return get_clocks(args);
  case CALL(ALLOC_MEMORY_OF_GPU): return memory_allocate(args);
  case CALL(FREE_MEMORY_OF_GPU): return memory_free(*(u64 *)args);
  case CALL(MAP_MEMORY_TO_GPU): return memory_map(args, true);
  case CALL(UNMAP_MEMORY_FROM_GPU): return memory_map(args, false);
  case CALL(AVAILABLE_MEMORY): *(u64 *)args = 4ULL << 30; return 0;
  case CALL(CREATE_EVENT): return event_create(args);
  case CALL(DESTROY_EVENT): return event_destroy(*(u32 *)args);
  case CALL(SET_EVENT): return event_set(*(u32 *)args);
  case CALL(RESET_EVENT): return event_reset(*(u32 *)args);
  case CALL(WAIT_EVENTS): return event_wait(args);
  case CALL(CREATE_QUEUE): return create_queue(args);
  case CALL(DESTROY_QUEUE): return destroy_queue(*(u32 *)args);
  case CALL(SET_XNACK_MODE): return set_xnack(args);
  /* These set up hardware that the simulator does not have. */
  case CALL(ACQUIRE_VM):
  case CALL(SET_MEMORY_POLICY):
  case CALL(SET_SCRATCH_BACKING_VA):
  case CALL(SET_TRAP_HANDLER):
  case CALL(UPDATE_QUEUE):
  case CALL(SET_CU_MASK):
  case CALL(GET_TILE_CONFIG):
  case RUNTIME_ENABLE: return 0;
  default: return EINVAL;
  }
}
