/* An AQL queue. Each has a thread, and with it compute units, all to itself. */
#ifndef SIM_QUEUE_H
#define SIM_QUEUE_H

#include <pthread.h>
#include <setjmp.h>

#include <hsa/amd_hsa_queue.h>

#include "wave.h"

enum { RESIDENT_WAVES = 256, LDS_BYTES = 64 << 10 };

struct queue {
  unsigned gpu;
  amd_queue_t *amd;
  struct save_area *save_area;
  u64 *doorbell; /* The index of the last packet that was submitted. */
  pthread_t thread;
  _Atomic bool destroyed;
  jmp_buf end; /* Ends the thread. */

  struct code_cache code;
  struct compute_unit units[COMPUTE_UNITS];
  struct wave waves[RESIDENT_WAVES];
  char lds[RESIDENT_WAVES][LDS_BYTES]; /* For each resident workgroup. */
};

/* queue.c. These end the thread if the queue has been destroyed or the process has faulted. */
void end_if_stopped(void);
/* One turn of a loop that has been polling since then. */
void idle(u64 since_ns);
/* Sends ROCr a request through the queue's signal, and waits for its answer. */
void ask_runtime(int64_t request);

/* dispatch.c: runs a kernel to its end. `index` is the packet's. */
void dispatch(struct queue *queue, const hsa_kernel_dispatch_packet_t *packet, u64 index);

#endif
