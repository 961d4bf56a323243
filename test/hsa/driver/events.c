/* Events, on which ROCr's waits sleep. */
#include <pthread.h>
#include <stdlib.h>

#include "driver.h"
#include "lib/now.h"
#include "util/util.h"

/* A wakeup between ROCr's test of a signal and its sleep can go to another waiter alone. It tests
 * again after a timeout. */
#define LONGEST_SLEEP_MS 100

static struct event {
  HsaEvent outside;
  bool used, set, manual_reset;
  unsigned waiters;
  uint64_t times_set, mailbox;
} events[4096];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static HsaEvent *fault_event;
static _Atomic bool faulted;

HSAKMT_STATUS hsaKmtCreateEvent(HsaEventDescriptor *descriptor, bool manual_reset, bool set,
                                HsaEvent **made) {
  pthread_mutex_lock(&lock);
  unsigned id = 1;
  while (id < COUNT_OF(events) && events[id].used) id++;
  if (id < COUNT_OF(events)) {
    struct event *event = &events[id];
    *event = (struct event){
        .outside.EventId = id, .used = true, .set = set, .manual_reset = manual_reset};
    event->outside.EventData.EventType = descriptor->EventType;
    event->outside.EventData.HWData2 = (uintptr_t)&event->mailbox;
    *made = &event->outside;
    if (descriptor->EventType == HSA_EVENTTYPE_MEMORY) fault_event = *made;
    hsa_sim_witness.events++;
  }
  pthread_mutex_unlock(&lock);
  return id < COUNT_OF(events) ? OK : HSAKMT_STATUS_OUT_OF_RESOURCES;
}

HSAKMT_STATUS hsaKmtDestroyEvent(HsaEvent *event) {
  if (!event) return HSAKMT_STATUS_INVALID_HANDLE;
  pthread_mutex_lock(&lock);
  events[event->EventId].used = false;
  if (event == fault_event) fault_event = NULL;
  hsa_sim_witness.events--;
  pthread_mutex_unlock(&lock);
  return OK;
}

/* Wakes every waiter, even if the event resets itself: hsa_queue_destroy() and ROCr's handler
 * thread sleep on the same one. */
HSAKMT_STATUS hsaKmtSetEvent(HsaEvent *outside) {
  if (!outside) return HSAKMT_STATUS_INVALID_HANDLE;
  pthread_mutex_lock(&lock);
  struct event *event = &events[outside->EventId];
  event->times_set++;
  event->set = event->manual_reset || !event->waiters;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
  return OK;
}

static uint64_t times_set(HsaEvent *const *list, HSAuint32 count) {
  uint64_t sum = 0;
  for (unsigned i = 0; i < count; i++) sum += events[list[i]->EventId].times_set;
  return sum;
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent *list[], HSAuint32 count, bool all,
                                         HSAuint32 ms) {
  if (all) return HSAKMT_STATUS_NOT_IMPLEMENTED;
  struct timespec deadline =
      timespec_of(now_ns() + (ms < LONGEST_SLEEP_MS ? ms : LONGEST_SLEEP_MS) * MS);
  bool woken = false;
  pthread_mutex_lock(&lock);
  for (unsigned i = 0; i < count; i++) {
    struct event *event = &events[list[i]->EventId];
    woken |= event->set;
    event->set &= event->manual_reset;
    event->waiters++;
  }
  uint64_t seen = times_set(list, count);
  while (!woken && !pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline))
    woken = times_set(list, count) != seen;
  for (unsigned i = 0; i < count; i++) events[list[i]->EventId].waiters--;
  pthread_mutex_unlock(&lock);
  return woken ? OK : HSAKMT_STATUS_WAIT_TIMEOUT;
}

HSAKMT_STATUS hsaKmtWaitOnEvent(HsaEvent *event, HSAuint32 ms) {
  return event ? hsaKmtWaitOnMultipleEvents(&event, 1, false, ms) : HSAKMT_STATUS_INVALID_HANDLE;
}

void interrupt(const amd_signal_t *signal) {
  if (signal->event_mailbox_ptr) hsaKmtSetEvent(&events[signal->event_id].outside);
}

void memory_fault(const void *address) {
  if (!fault_event) abort(); /* HSA_ENABLE_INTERRUPT=0: nobody is listening. */
  HsaMemoryAccessFault *fault = &fault_event->EventData.EventData.MemoryAccessFault;
  fault->NodeId = GPU_NODE;
  fault->VirtualAddress = (uintptr_t)address & ~4095ULL;
  fault->Failure.NotPresent = 1;
  STORE(&fault->Flags, HSA_EVENTID_MEMORY_FATAL_PROCESS); /* ROCr tests this alone. */
  faulted = true;
  hsaKmtSetEvent(fault_event);
}

bool has_faulted(void) { return faulted; }
