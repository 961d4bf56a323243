/* Finds the page of a caller's HSA executable. */
#include "gpu.h"
#include "lib/embed/embedded.h"

/* Adopts the agent, because opening it would take over the process's memory faults. */
static struct device *join(int ordinal, gputime_error *error) {
  if (!rocr_retain(error)) return NULL;
  hsa_agent_t agent;
  struct device *device =
      agent_at(ordinal, &agent, error) ? hsa_backend.adopt(agent.handle, error) : NULL;
  rocr.hsa_shut_down();
  return device;
}

static void *find_page(struct device *device, struct holder holder, size_t *size,
                       gputime_error *error) {
  hsa_executable_t executable = {(uintptr_t)holder.handle};
  return gpu_variable_in(device, executable, GPUTIME_PAGE_SYMBOL, size, error);
}

const struct attacher hsa_attacher = {&hsa_backend, false, join, find_page};
