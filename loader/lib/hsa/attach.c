/* Writes a page to a caller's HSA executable, with a kernel in the caller's queue. */
#include <stdlib.h>

#include "gpu.h"
#include "lib/embed/embedded.h"
#include "lib/now.h"

#define CLOSE_PATIENCE_NS (10 * SECOND)

/* What one write needs until the GPU has done it, in memory that the GPU can reach. */
struct parcel {
  union {
    void *pointers[2];
    char all[KERNARG_BYTES];
  } kernargs;
  gputime_page page;
  hsa_signal_t pending;
  struct parcel *next;
};

struct state {
  struct device *device;
  const struct kernel *kernel;
  struct parcel *parcels;
};

/* Adopts the agent, because opening it would take over the process's memory faults. */
static struct device *join(int ordinal, gputime_error *error) {
  if (!rocr_retain(error)) return NULL;
  hsa_agent_t agent;
  struct device *device =
      agent_at(ordinal, &agent, error) ? hsa_backend.adopt(agent.handle, error) : NULL;
  rocr.hsa_shut_down();
  return device;
}

static void *open_state(struct device *device, void *module, gputime_error *error) {
  const struct kernel *kernel = gpu_kernel(device, module, "gputime_probe_attach", error);
  if (!kernel) return NULL;
  struct state *state = malloc(sizeof *state);
  if (!state) return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  *state = (struct state){device, kernel};
  return state;
}

static bool is_pending(const struct parcel *parcel) {
  return rocr.hsa_signal_load_scacquire(parcel->pending);
}

static bool close_state(void *opaque) {
  struct state state = *(struct state *)opaque;
  free(opaque);
  uint64_t start_ns = now_ns();
  for (struct parcel *parcel = state.parcels, *next; parcel; parcel = next) {
    for (; is_pending(parcel); back_off(now_ns() - start_ns))
      if (now_ns() - start_ns > CLOSE_PATIENCE_NS) return false;
    next = parcel->next;
    rocr.hsa_signal_destroy(parcel->pending);
    gpu_free(state.device, parcel, true);
  }
  return true;
}

static struct parcel *spare_parcel(struct state *state, gputime_error *error) {
  struct parcel *parcel = state->parcels;
  while (parcel && is_pending(parcel)) parcel = parcel->next;
  if (parcel) return parcel;

  if (!(parcel = gpu_allocate(state->device, sizeof *parcel, true, error))) return NULL;
  if (!ROCR(hsa_signal_create, 0, 0, NULL, &parcel->pending))
    return gpu_free(state->device, parcel, true), NULL;
  parcel->next = state->parcels;
  return state->parcels = parcel;
}

/* Other threads may be submitting too. */
static bool reserve(hsa_queue_t *queue, uint64_t count, uint64_t *index, gputime_error *error) {
  do {
    *index = rocr.hsa_queue_load_write_index_relaxed(queue);
    if (*index + count > rocr.hsa_queue_load_read_index_scacquire(queue) + queue->size)
      return fail(error, GPUTIME_BUSY, "the queue is full");
  } while (rocr.hsa_queue_cas_write_index_relaxed(queue, *index, *index + count) != *index);
  return true;
}

/* The kernel waits for all before it. The barrier holds back later packets that would not wait. */
static bool send(struct state *state, struct parcel *parcel, void *address, hsa_queue_t *queue,
                 gputime_error *error) {
  uint64_t index;
  if (!reserve(queue, 2, &index, error)) return false;
  parcel->kernargs.pointers[0] = address;
  parcel->kernargs.pointers[1] = &parcel->page;
  rocr.hsa_signal_store_screlease(parcel->pending, 1);
  union packet write = {.dispatch = {.setup = 1 << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
                                     .workgroup_size_x = 1,
                                     .workgroup_size_y = 1,
                                     .workgroup_size_z = 1,
                                     .grid_size_x = 1,
                                     .grid_size_y = 1,
                                     .grid_size_z = 1,
                                     .private_segment_size = state->kernel->private_bytes,
                                     .kernel_object = state->kernel->object,
                                     .kernarg_address = &parcel->kernargs}};
  queue_publish(queue, index, HSA_PACKET_TYPE_KERNEL_DISPATCH, &write);
  queue_publish(queue, index + 1, HSA_PACKET_TYPE_BARRIER_AND,
                &(union packet){.barrier.completion_signal = parcel->pending});
  return true;
}

static bool attach(void *opaque, gputime_clock *clock, struct holder holder, void *queue,
                   gputime_error *error) {
  struct state *state = opaque;
  hsa_executable_t executable = {(uintptr_t)holder.handle};
  size_t size;
  void *address = gpu_variable_in(state->device, executable, GPUTIME_PAGE_SYMBOL, &size, error);
  if (!address || !check_page_size(size, error)) return false;
  if (!queue) return attach_at(clock, state->device, address, error);

  gputime_page old;
  struct parcel *parcel = spare_parcel(state, error);
  if (!parcel || !gpu_read(state->device, &old, address, sizeof old, error)) return false;
  gputime_get_page(clock, &parcel->page);
  return check_page(&old, &parcel->page, error) && send(state, parcel, address, queue, error);
}

const struct attacher hsa_attacher = {&hsa_backend, false, join, open_state, close_state, attach};
