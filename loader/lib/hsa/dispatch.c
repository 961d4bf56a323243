/* Turns a launch into an AQL packet, which is the command that an HSA queue takes, and into the
 * block of kernel arguments ("kernargs") to which that points. */
#include <string.h>

#include <hsa/amd_hsa_queue.h>

#include "gpu.h"

/* A wave of 64 lanes may have just under 8 MiB, and a kernel has a frame of its own. */
#define LARGEST_STACK_BYTES (120 << 10)

#define DIMENSIONS 3

static bool fits(const struct kernel *kernel, const gputime_shape *shape, gputime_error *error) {
  if (kernel->odd_arguments)
    return fail(
        error, GPUTIME_INVALID,
        "the kernel %.*s takes more than %d integers or pointers; pass it a pointer to the rest",
        kernel->name.length, kernel->name.at, KERNEL_ARGUMENTS);
  uint64_t threads = gputime_volume(shape->threads);
  if (threads > kernel->max_threads)
    return fail(error, GPUTIME_INVALID,
                "the kernel was built for %u threads in a block, not %lu; ask for fewer threads",
                kernel->max_threads, threads);
  return gputime_volume(shape->blocks) <= UINT32_MAX / threads ||
         fail(error, GPUTIME_INVALID,
              "an AMD GPU runs fewer than 2^32 threads in a launch; ask for fewer blocks");
}

static void fill_kernargs(struct gpu *gpu, const struct launch *launch) {
  const struct kernel *kernel = launch->kernel;
  const amd_queue_t *queue = (const amd_queue_t *)gpu->queue->ring;
  uint64_t values[KERNARGS] = {
      [KERNARG_DIMENSIONS] = DIMENSIONS,
      /* gfx8 has no registers that hold these. */
      [KERNARG_PRIVATE_BASE] = queue->private_segment_aperture_base_hi,
      [KERNARG_SHARED_BASE] = queue->group_segment_aperture_base_hi,
      [KERNARG_QUEUE] = (uintptr_t)queue,
      [KERNARG_DYNAMIC_LDS] = launch->shared_bytes,
  };
  memcpy(&values[KERNARG_EXPLICIT], launch->arguments, sizeof launch->arguments);
  for (int axis = 0; axis < DIMENSIONS; axis++) {
    values[KERNARG_BLOCKS + axis] = launch->shape.blocks[axis];
    values[KERNARG_THREADS + axis] = launch->shape.threads[axis];
  }
  char *kernargs = memset(gpu->buffers->kernargs, 0, KERNARG_BYTES);
  for (int i = 0; i < KERNARGS; i++) /* The low bytes of each. */
    memcpy(kernargs + kernel->kernargs[i].offset, &values[i], kernel->kernargs[i].size);
}

bool dispatch_prepare(struct gpu *gpu, const struct launch *launch,
                      hsa_kernel_dispatch_packet_t *packet, gputime_error *error) {
  const struct kernel *kernel = launch->kernel;
  const uint32_t *blocks = launch->shape.blocks, *threads = launch->shape.threads;
  if (kernel->dynamic_stack && launch->stack_size > LARGEST_STACK_BYTES)
    return fail(error, GPUTIME_FAILED, "an AMD GPU gives a thread at most 120K of --stack");
  uint64_t shared_bytes = (uint64_t)kernel->group_bytes + launch->shared_bytes;
  if (shared_bytes > gpu->device.max_shared_bytes)
    return fail(error, GPUTIME_INVALID,
                "a block would have %lu bytes of shared memory, and this GPU allows %u",
                shared_bytes, gpu->device.max_shared_bytes);
  if (!fits(kernel, &launch->shape, error) || !gpu_need_buffers(gpu, error)) return false;
  fill_kernargs(gpu, launch);
  *packet = (hsa_kernel_dispatch_packet_t){
      .setup = DIMENSIONS << HSA_KERNEL_DISPATCH_PACKET_SETUP_DIMENSIONS,
      .workgroup_size_x = (uint16_t)threads[0],
      .workgroup_size_y = (uint16_t)threads[1],
      .workgroup_size_z = (uint16_t)threads[2],
      .grid_size_x = blocks[0] * threads[0],
      .grid_size_y = blocks[1] * threads[1],
      .grid_size_z = blocks[2] * threads[2],
      .private_segment_size =
          kernel->private_bytes +
          (kernel->dynamic_stack ? (uint32_t)(launch->stack_size ?: USUAL_AMD_STACK) : 0),
      .group_segment_size = (uint32_t)shared_bytes,
      .kernel_object = kernel->object,
      .kernarg_address = gpu->buffers->kernargs,
      .completion_signal = gpu->done,
  };
  return true;
}
