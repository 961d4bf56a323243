/* Events, on which the runtime sleeps until a signal changes or a GPU faults. */
#include <errno.h>

#include "driver.h"

_Atomic bool faulted;

static struct event {
  bool used, set, auto_reset;
  u32 type;
  u64 age; /* One more than the times that it has been set. */
} events[KFD_SIGNAL_EVENT_LIMIT];

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct kfd_hsa_memory_exception_data fault;

int event_create(struct kfd_ioctl_create_event_args *args) {
  u32 id = 1;
  while (id < COUNT_OF(events) && events[id].used) id++;
  if (id == COUNT_OF(events)) return ENOMEM;
  events[id] = (struct event){true, false, args->auto_reset, args->event_type, 1};
  args->event_id = args->event_slot_index = args->event_trigger_data = id;
  args->event_page_offset = 1; /* Any but 0. The runtime has allocated the page itself. */
  return 0;
}

int event_destroy(u32 id) {
  events[id].used = false;
  return 0;
}

int event_set(u32 id) {
  events[id].set = true;
  events[id].age++;
  return pthread_cond_broadcast(&changed);
}

int event_reset(u32 id) {
  events[id].set = false;
  return 0;
}

void raise_event(u32 id) {
  pthread_mutex_lock(&driver_lock);
  event_set(id % COUNT_OF(events));
  pthread_mutex_unlock(&driver_lock);
}

void raise_memory_fault(unsigned gpu, u64 address, bool read_only) {
  pthread_mutex_lock(&driver_lock);
  fault = (struct kfd_hsa_memory_exception_data){
      .failure = {.NotPresent = !read_only, .ReadOnly = read_only},
      .va = address & -PAGE_BYTES,
      .gpu_id = gpu};
  faulted = true;
  for (u32 id = 0; id < COUNT_OF(events); id++)
    if (events[id].used && events[id].type == KFD_IOC_EVENT_MEMORY) event_set(id);
  pthread_mutex_unlock(&driver_lock);
}

/* Since version 1.14 of the driver, a waiter may give the age at which it last saw the event. */
static u64 *last_age(struct kfd_event_data *data) { return (u64 *)data; }

/* Tells a waiter of an event that is set, or has been since it had this age. */
static bool deliver(struct kfd_event_data *data, u64 age) {
  struct event *event = &events[data->event_id];
  if (!event->set && event->age == age) return false;
  if (event->auto_reset) event->set = false;
  if (event->type == KFD_IOC_EVENT_MEMORY)
    data->memory_exception_data = fault;
  else if (*last_age(data))
    *last_age(data) = event->age;
  return true;
}

int event_wait(struct kfd_ioctl_wait_events_args *args) {
  if (args->wait_for_all && args->num_events > 1) return ENOSYS;
  struct kfd_event_data *list = (void *)args->events_ptr;
  u32 count = args->num_events;
  u64 ages[count], end_ns = now_ns() + args->timeout * (SECOND / 1000);
  for (u32 i = 0; i < count; i++) ages[i] = *last_age(&list[i]) ?: events[list[i].event_id].age;

  struct timespec end = {(time_t)(end_ns / SECOND), (long)(end_ns % SECOND)};
  bool any = false;
  do
    for (u32 i = 0; i < count; i++) any |= deliver(&list[i], ages[i]);
  while (!any && !pthread_cond_clockwait(&changed, &driver_lock, CLOCK_MONOTONIC, &end));
  args->wait_result = any ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return 0;
}
