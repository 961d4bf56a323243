/* The parts of the simulated driver. One that answers an ioctl is called with driver_lock held, and
 * returns 0 or an errno. */
#ifndef SIM_DRIVER_H
#define SIM_DRIVER_H

#include <pthread.h>
#include <time.h>

#include <linux/kfd_ioctl.h>

#include "../sim.h"

#define EXPORT __attribute__((visibility("default")))

/* kfd.c */
extern pthread_mutex_t driver_lock;
int kfd_answer(unsigned number, void *args);

/* chip.c */
u64 clock_ns(clockid_t clock);

/* memory.c. Both devices are memory files, so the runtime's own calls of mmap() just work. */
enum { QUEUES = 1024 };
extern int kfd_file;    /* A doorbell for each queue, then a page of registers. -1 until opened. */
extern int render_file; /* Every allocation. */
extern u64 *doorbells;
void memory_open(void);
int memory_allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *args);
int memory_free(u64 handle);
int memory_map(struct kfd_ioctl_map_memory_to_gpu_args *args, bool mapped);

/* events.c */
int event_create(struct kfd_ioctl_create_event_args *args);
int event_destroy(u32 id);
int event_set(u32 id);
int event_reset(u32 id);
int event_wait(struct kfd_ioctl_wait_events_args *args);

#endif
