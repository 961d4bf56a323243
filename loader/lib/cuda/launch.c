/* Launches a kernel, or says which of its options the GPU cannot serve. */
#include "driver.h"

/* A kernel must ask before it has more shared memory, or larger clusters, than any GPU allows. */
#define PORTABLE_SHARED_BYTES (48 << 10)
#define PORTABLE_CLUSTER 8

/* Every GPU gives out shared memory in this unit, or half of it, and checks accesses no more
 * finely. */
#define SHARED_UNIT 256

static bool has_registers(const struct launch *launch, gputime_error *error) {
  uint64_t threads = gputime_volume(launch->shape.threads);
  int most;
  if (threads <= 32) return true;
  return CUDA(cuFuncGetAttribute, &most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, launch->kernel) &&
         (threads <= (uint64_t)most ||
          fail(error, GPUTIME_INVALID,
               "the kernel has registers for %d threads in a block, not %lu; ask for fewer threads",
               most, threads));
}

static bool has_shared_memory(const struct cuda_device *cuda, struct launch *launch,
                              gputime_error *error) {
  int fixed;
  if (!CUDA(cuFuncGetAttribute, &fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, launch->kernel))
    return false;
  if (launch->is_guarded) launch->shared_bytes -= (fixed + launch->shared_bytes) % SHARED_UNIT;
  uint64_t bytes = (uint64_t)fixed + launch->shared_bytes;
  if (bytes > cuda->device.max_shared_bytes)
    return fail(error, GPUTIME_INVALID,
                "a block would have %lu bytes of shared memory, and this GPU allows %u", bytes,
                cuda->device.max_shared_bytes);
  return bytes <= PORTABLE_SHARED_BYTES ||
         CUDA(cuFuncSetAttribute, launch->kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
              (int)launch->shared_bytes);
}

static bool has_clusters(const struct launch *launch, gputime_error *error) {
  for (int axis = 0; *launch->cluster && axis < 3; axis++)
    if (launch->shape.blocks[axis] % launch->cluster[axis])
      return fail(error, GPUTIME_INVALID, "%u blocks do not make whole clusters of %u",
                  launch->shape.blocks[axis], launch->cluster[axis]);
  return gputime_volume(launch->cluster) <= PORTABLE_CLUSTER ||
         CUDA(cuFuncSetAttribute, launch->kernel,
              CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
}

static bool start(struct cuda_device *cuda, const struct launch *launch, gputime_error *error) {
  const uint32_t *blocks = launch->shape.blocks, *threads = launch->shape.threads,
                 *cluster = launch->cluster;
  void *arguments[KERNEL_ARGUMENTS];
  for (int i = 0; i < KERNEL_ARGUMENTS; i++) arguments[i] = (void *)&launch->arguments[i];
  if (!*cluster && !launch->cooperative)
    return CUDA(cuLaunchKernel, launch->kernel, blocks[0], blocks[1], blocks[2], threads[0],
                threads[1], threads[2], launch->shared_bytes, cuda->stream, arguments, NULL);
  if (!*cluster)
    return CUDA(cuLaunchCooperativeKernel, launch->kernel, blocks[0], blocks[1], blocks[2],
                threads[0], threads[1], threads[2], launch->shared_bytes, cuda->stream, arguments);

  CUlaunchAttribute attributes[] = {
      {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = launch->cooperative},
      {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
       .value.clusterDim = {cluster[0], cluster[1], cluster[2]}}};
  CUlaunchConfig config = {
      blocks[0],    blocks[1],  blocks[2], threads[0], threads[1], threads[2], launch->shared_bytes,
      cuda->stream, attributes, 2};
  return CUDA(cuLaunchKernelEx, &config, launch->kernel, arguments, NULL);
}

bool cuda_launch(struct device *device, const struct launch *asked, gputime_error *error) {
  struct launch copy = *asked, *launch = &copy;
  struct cuda_device *cuda = cuda_of(device);
  return IN_CONTEXT(
      cuda, has_registers(launch, error) && has_shared_memory(cuda, launch, error) &&
                has_clusters(launch, error) &&
                cuda_raise_limit(CU_LIMIT_STACK_SIZE, launch->stack_size, "--stack", error) &&
                (!launch->stamped || cuda_stamp_start(cuda, error)) && start(cuda, launch, error) &&
                (!launch->stamped || cuda_stamp_end(cuda, error)));
}
