/* Finding ROCr's agents, which is HSA's word for CPUs and GPUs, and each GPU's limits and memory
 * pools. */
#include <stdio.h>
#include <string.h>

#include "gpu.h"

/* What ROCr's iterations pass to the callbacks below. */
struct search {
  gputime_error *error;
  bool failed;
  struct gpus *gpus;
  uint32_t flag; /* What a pool must have. */
  hsa_amd_memory_pool_t pool;
  size_t lds_bytes; /* The size of the group segment, if the search has passed that. */
};

/* Ends an iteration after a call has failed and filled in the error. Returning that call's status
 * instead would blame the iteration. */
static hsa_status_t give_up(struct search *search) {
  search->failed = true;
  return HSA_STATUS_INFO_BREAK;
}

static bool type_of(hsa_agent_t agent, hsa_device_type_t *type, gputime_error *error) {
  return ROCR(hsa_agent_get_info, agent, HSA_AGENT_INFO_DEVICE, type);
}

static hsa_status_t add_gpu(hsa_agent_t agent, void *data) {
  struct search *search = data;
  struct gpus *gpus = search->gpus;
  hsa_device_type_t type;
  if (!type_of(agent, &type, search->error)) return give_up(search);
  if (type == HSA_DEVICE_TYPE_GPU && gpus->count < MOST_GPUS) gpus->agents[gpus->count++] = agent;
  return HSA_STATUS_SUCCESS;
}

bool agent_list(struct gpus *gpus, gputime_error *error) {
  struct search search = {error, .gpus = gpus};
  gpus->count = 0;
  return ROCR(hsa_iterate_agents, add_gpu, &search) && !search.failed;
}

static hsa_status_t try_pool(hsa_amd_memory_pool_t pool, void *data) {
  struct search *search = data;
  gputime_error *error = search->error;
  hsa_amd_segment_t segment;
  uint32_t flags;
  bool allowed;
#define POOL_INFO(name, to) \
  ROCR(hsa_amd_memory_pool_get_info, pool, HSA_AMD_MEMORY_POOL_INFO_##name, to)
  if (!POOL_INFO(SEGMENT, &segment)) return give_up(search);
  if (segment == HSA_AMD_SEGMENT_GROUP && !POOL_INFO(SIZE, &search->lds_bytes))
    return give_up(search);
  if (segment != HSA_AMD_SEGMENT_GLOBAL) return HSA_STATUS_SUCCESS;
  if (!POOL_INFO(GLOBAL_FLAGS, &flags) || !POOL_INFO(RUNTIME_ALLOC_ALLOWED, &allowed))
    return give_up(search);
  if (!allowed || !(flags & search->flag)) return HSA_STATUS_SUCCESS;
  search->pool = pool;
  return HSA_STATUS_INFO_BREAK;
}

static bool find_pool(hsa_agent_t agent, struct search *search) {
  gputime_error *error = search->error;
  return ROCR(hsa_amd_agent_iterate_memory_pools, agent, try_pool, search) && !search->failed;
}

/* A NUMA node may have no memory, so each is tried. */
static hsa_status_t try_cpu(hsa_agent_t agent, void *data) {
  struct search *search = data;
  hsa_device_type_t type;
  if (!type_of(agent, &type, search->error) ||
      (type == HSA_DEVICE_TYPE_CPU && !find_pool(agent, search)))
    return give_up(search);
  return search->pool.handle ? HSA_STATUS_INFO_BREAK : HSA_STATUS_SUCCESS;
}

/* The host's pool for kernel arguments is fine-grained, or coherent while kernels run, so it serves
 * for all shared memory. An APU with no memory of its own uses it for everything. */
static bool find_pools(struct gpu *gpu, gputime_error *error) {
  struct search host = {error, .flag = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT};
  struct search own = {error, .flag = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED};
  struct search fine = {error, .flag = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED};
  struct search all = {error};
  if (!ROCR(hsa_iterate_agents, try_cpu, &host) || host.failed || !find_pool(gpu->agent, &own) ||
      !find_pool(gpu->agent, &fine) || !find_pool(gpu->agent, &all))
    return false;
  gpu->device.max_shared_bytes = (uint32_t)all.lds_bytes;
  gpu->host_pool = host.pool;
  gpu->device_pool = own.pool.handle ? own.pool : host.pool;
  gpu->live_pool = fine.pool.handle ? fine.pool : host.pool;
  return host.pool.handle ||
         fail(error, GPUTIME_FAILED, "ROCr offers no memory for kernel arguments");
}

/* The exact ISA comes first; generic ones follow it. */
static hsa_status_t take_isa(hsa_isa_t isa, void *first) {
  *(hsa_isa_t *)first = isa;
  return HSA_STATUS_INFO_BREAK;
}

static bool find_isa(struct gpu *gpu, gputime_error *error) {
  hsa_isa_t isa = {0};
  uint32_t length;
  char name[sizeof gpu->isa] = "";
  if (!ROCR(hsa_agent_iterate_isas, gpu->agent, take_isa, &isa) ||
      !ROCR(hsa_isa_get_info_alt, isa, HSA_ISA_INFO_NAME_LENGTH, &length) ||
      (length < sizeof name && !ROCR(hsa_isa_get_info_alt, isa, HSA_ISA_INFO_NAME, name)))
    return false;
  snprintf(gpu->isa, sizeof gpu->isa, "%s", strstr(name, "gfx") ?: gpu->device.target);
  return true;
}

bool agent_describe(struct gpu *gpu, gputime_error *error) {
  struct device *device = &gpu->device;
  _Static_assert(sizeof device->target >= 64 && sizeof device->name > 64, "ROCr writes 64 bytes");
  uint16_t threads[3];
#define AGENT_INFO(name, to) ROCR(hsa_agent_get_info, gpu->agent, (hsa_agent_info_t)(name), to)
  if (!AGENT_INFO(HSA_AGENT_INFO_NAME, device->target) ||
      !AGENT_INFO(HSA_AMD_AGENT_INFO_PRODUCT_NAME, device->name) ||
      !AGENT_INFO(HSA_AGENT_INFO_GRID_MAX_DIM, device->limits.blocks) ||
      !AGENT_INFO(HSA_AGENT_INFO_WORKGROUP_MAX_DIM, threads) ||
      !AGENT_INFO(HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, &device->max_block_threads) ||
      !ROCR(hsa_system_get_info, HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY, &gpu->timeout_hz))
    return false;
  for (int axis = 0; axis < 3; axis++) device->limits.threads[axis] = threads[axis];
  /* gfx12's limit, which ROCr reports only since 2025, and then for every GPU. */
  for (int axis = 1; axis < 3; axis++)
    if (device->limits.blocks[axis] > UINT16_MAX) device->limits.blocks[axis] = UINT16_MAX;
  device->runtime = rocr.path;
  if (!*device->name) strcpy(device->name, "AMD GPU");
  if (rocr.hsa_agent_get_info(gpu->agent, ROCR_AGENT_INFO_TIMESTAMP_FREQUENCY,
                              &device->reported_hz) != HSA_STATUS_SUCCESS)
    device->reported_hz = 0;
  return find_isa(gpu, error) && find_pools(gpu, error);
}
