/* The packet processor: a thread for each AQL queue. */
#include <elf.h>
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "lib/now.h"
#include "util/util.h"
#include "worker/cpu/sim.h"

struct queue {
  amd_queue_t *amd;
  uint64_t doorbell; /* The index of the last packet that was submitted. */
  volatile HSAint64 *error_reason;
  HsaEvent *error_event;
  pthread_t thread;
  _Atomic bool destroyed;
  jmp_buf end;
};

static _Thread_local struct queue *self;

static amd_signal_t *insides_of(hsa_signal_t signal) { return (amd_signal_t *)signal.handle; }

void queue_end_if_stopped(void) {
  if (self->destroyed || has_faulted()) longjmp(self->end, 1);
}

/* A newer driver sets a bit for the exception's number. An older one gives a mask to the queue's
 * "inactive" signal. */
void queue_fail(enum queue_error error) {
  static const struct {
    int exception;
    int64_t mask;
  } CODES[] = {[TRAP] = {2, 0x80000000},
               [BAD_DIMENSIONS] = {16, 2},
               [BAD_CODE] = {18, 8},
               [BAD_PACKET] = {20, 32}};
  if (self->error_reason) {
    __atomic_fetch_or(self->error_reason, 1LL << (CODES[error].exception - 1), __ATOMIC_RELEASE);
    hsaKmtSetEvent(self->error_event);
  } else {
    amd_signal_t *inactive = insides_of(self->amd->queue_inactive_signal);
    STORE(&inactive->value, CODES[error].mask);
    interrupt(inactive);
  }
  longjmp(self->end, 1);
}

void queue_fault(const void *address) {
  memory_fault(address);
  longjmp(self->end, 1);
}

void *reach(const void *address, uint64_t size) {
  struct block block = block_at(address);
  if (!block.mapped || size > block.size - (uint64_t)((const char *)address - block.address))
    queue_fault(address);
  return (void *)address;
}

/* One turn of a polling loop. A doorbell is plain memory, so there is nothing to sleep on. */
static void idle(uint64_t since_ns) {
  queue_end_if_stopped();
  sleep_ns(now_ns() - since_ns < 20 * MS ? 10 * US : 500 * US);
}

/* ROCr gives each code object an allocation of its own, which starts with the ELF header. */
static void dispatch(const hsa_kernel_dispatch_packet_t *packet) {
  if (!(packet->setup & 3)) queue_fail(BAD_DIMENSIONS);
  char *image = block_at(reach((void *)packet->kernel_object, 64)).address;
  memory_open();
  if (!memcmp(image, ELFMAG, SELFMAG))
    twin_run(packet, image);
  else
    blit_run(packet);
  memory_close();
}

static void barrier(const hsa_barrier_and_packet_t *packet) {
  hsa_sim_witness.barriers++;
  for (size_t i = 0; i < COUNT_OF(packet->dep_signal); i++) {
    const amd_signal_t *signal = insides_of(packet->dep_signal[i]);
    for (uint64_t since_ns = now_ns(); signal && LOAD(&signal->value);) idle(since_ns);
  }
}

static void stamp(amd_signal_t *signal, uint64_t start_ticks, uint64_t end_ticks) {
  const char *flaw = getenv("HSA_SIM_STAMPS") ?: "";
  int64_t shift_ticks = (int64_t)(setting("HSA_SIM_STAMP_SHIFT_S", 0) * (double)sim.hz);
  bool reversed = !strcmp(flaw, "reversed");
  hsa_sim_witness.stamped_packets++;
  if (!strcmp(flaw, "none")) return;
  signal->start_ts = (reversed ? end_ticks : start_ticks) + shift_ticks;
  signal->end_ts = (reversed ? start_ticks : end_ticks) + shift_ticks;
}

static void process(hsa_kernel_dispatch_packet_t *packet, uint64_t index) {
  uint64_t start_ticks = sim_ticks();
  switch (packet->header & 255) {
  case HSA_PACKET_TYPE_KERNEL_DISPATCH: dispatch(packet); break;
  case HSA_PACKET_TYPE_BARRIER_AND: barrier((void *)packet); break;
  case HSA_PACKET_TYPE_VENDOR_SPECIFIC: /* Format 1 flushes caches after a freeze. */
    if (packet->setup == 1) break;
    __attribute__((fallthrough));
  default: queue_fail(BAD_PACKET);
  }

  /* Every kind of packet has its completion signal in the same place. */
  amd_signal_t *done = insides_of(packet->completion_signal);
  STORE(&packet->header, HSA_PACKET_TYPE_INVALID);
  STORE(&self->amd->read_dispatch_id, index + 1);
  if (!done) return;
  if (self->amd->queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING)
    stamp(done, start_ticks, sim_ticks());
  /* The waiter may destroy it once it falls. */
  amd_signal_t copy = {.event_mailbox_ptr = done->event_mailbox_ptr, .event_id = done->event_id};
  __atomic_fetch_sub(&done->value, 1, __ATOMIC_RELEASE);
  interrupt(&copy);
}

static void *process_packets(void *queue) {
  self = queue;
  if (setjmp(self->end)) return NULL;
  const hsa_queue_t *ring = &self->amd->hsa_queue;
  for (uint64_t index = 0;; index++) {
    for (uint64_t since_ns = now_ns(); LOAD(&self->doorbell) + 1 <= index;) idle(since_ns);
    queue_end_if_stopped();
    process((hsa_kernel_dispatch_packet_t *)ring->base_address + index % ring->size, index);
  }
}

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 node, HSA_QUEUE_TYPE type, HSAuint32 percentage,
                                HSA_QUEUE_PRIORITY priority, void *ring, HSAuint64 size,
                                HsaEvent *event, HsaQueueResource *resource) {
  /* With no SDMA queues, ROCr uses its kernels for every copy. */
  if (type != HSA_QUEUE_COMPUTE_AQL) return HSAKMT_STATUS_NOT_SUPPORTED;
  struct queue *queue = need(malloc(sizeof *queue));
  /* ROCr passes only the address of one field of its amd_queue_t. */
  *queue = (struct queue){.amd = (void *)((char *)resource->Queue_read_ptr_aql -
                                          offsetof(amd_queue_t, read_dispatch_id)),
                          .doorbell = UINT64_MAX,
                          .error_reason = resource->ErrorReason,
                          .error_event = event};
  if (pthread_create(&queue->thread, NULL, process_packets, queue)) abort();
  resource->QueueId = (uintptr_t)queue;
  resource->Queue_DoorBell_aql = &queue->doorbell;
  hsa_sim_witness.queues++;
  return OK;
}

HSAKMT_STATUS hsaKmtDestroyQueue(HSA_QUEUEID id) {
  struct queue *queue = (struct queue *)id;
  queue->destroyed = true;
  pthread_join(queue->thread, NULL);
  free(queue);
  hsa_sim_witness.queues--;
  return OK;
}
