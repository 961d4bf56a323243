/* Joins a caller's GPU, and finds the pages of their HSA executable or HIP program. */
#include "gpu.h"
#include "lib/embed/embedded.h"

/* Adopts the agent, because opening it would install our handler for the process's memory
 * faults. */
static struct device *join(int ordinal, gputime_error *error) {
  if (!rocr_retain(error)) return NULL;
  hsa_agent_t agent;
  struct device *device =
      agent_at(ordinal, &agent, error) ? hsa_backend.adopt(agent.handle, error) : NULL;
  rocr.hsa_shut_down();
  return device;
}

/* The handle of the GPU in whose own memory the address lies, or 0. */
static uint64_t owner_of(const void *address) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  hsa_device_type_t type;
  bool known = !rocr.hsa_amd_pointer_info((void *)address, &info, NULL, NULL, NULL) &&
               info.type == HSA_EXT_POINTER_TYPE_HSA &&
               !rocr.hsa_agent_get_info(info.agentOwner, HSA_AGENT_INFO_DEVICE, &type);
  return known && type == HSA_DEVICE_TYPE_GPU ? info.agentOwner.handle : 0;
}

static struct device *join_owner(const void *address, gputime_error *error) {
  if (!rocr_retain(error)) return NULL;
  uint64_t owner = owner_of(address);
  if (!owner) fail(error, GPUTIME_INVALID, "%p is in no AMD GPU's own memory", address);
  struct device *device = owner ? hsa_backend.adopt(owner, error) : NULL;
  rocr.hsa_shut_down();
  return device;
}

/* HIP gives the address on the calling thread's current device. */
static void *find_hip_page(hsa_agent_t agent, struct holder holder, size_t *size,
                           gputime_error *error) {
  const gputime_symbol *symbol = holder.handle;
  void *address;
  int ordinal;
  if (!agent_ordinal(agent, &ordinal, error)) return NULL;
  int current = holder.exchange_device(ordinal);
  int code = symbol->find(symbol->symbol, &address, size);
  holder.exchange_device(current);
  if (code)
    fail_call(error, GPUTIME_FAILED, "hipGetSymbolAddress", code, "HIP could not find a page");
  else if ((owner_of(address) ?: agent.handle) != agent.handle)
    fail(error, GPUTIME_INVALID,
         "HIP's device %d is not this clock's GPU; set HIP_VISIBLE_DEVICES before HIP starts",
         ordinal);
  else
    return address;
  return NULL;
}

static void *find_page(struct device *device, struct holder holder, size_t *size,
                       gputime_error *error) {
  if (holder.kind == HOLDER_SYMBOLS)
    return find_hip_page(gpu_of(device)->agent, holder, size, error);
  hsa_executable_t executable = {(uintptr_t)holder.handle};
  return gpu_variable_in(device, executable, GPUTIME_PAGE_SYMBOL, size, error);
}

const struct attacher hsa_attacher = {&hsa_backend, false, join, find_page, join_owner};
