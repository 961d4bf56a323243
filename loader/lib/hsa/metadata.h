/* What a code object says about itself. ROCr tells neither where a kernel's arguments go nor,
 * before ROCm 5.3, whether it needs a stack of unknown size. */
#ifndef GPUTIME_METADATA_H
#define GPUTIME_METADATA_H

#include "lib/device.h"
#include "msgpack.h"

/* Six arguments of 8 bytes, then the 256 bytes of implicit ones. */
#define KERNARG_BYTES (8 * KERNEL_ARGUMENTS + 256)

/* What a launch can put in the kernargs. Other implicit arguments stay zero. */
enum kernarg {
  KERNARG_EXPLICIT = 0,
  KERNARG_BLOCKS = KERNARG_EXPLICIT + KERNEL_ARGUMENTS,
  KERNARG_THREADS = KERNARG_BLOCKS + 3,
  KERNARG_DIMENSIONS = KERNARG_THREADS + 3,
  KERNARG_PRIVATE_BASE = KERNARG_DIMENSIONS + 1,
  KERNARG_SHARED_BASE = KERNARG_PRIVATE_BASE + 1,
  KERNARG_QUEUE = KERNARG_SHARED_BASE + 1,
  KERNARG_DYNAMIC_LDS = KERNARG_QUEUE + 1,
  KERNARGS = KERNARG_DYNAMIC_LDS + 1,
};

struct kernel {
  struct text name, symbol; /* The kernel's own name, and that of its descriptor. */
  struct {
    uint16_t offset, size; /* A size of 0 if the kernel does not take it. */
  } kernargs[KERNARGS];
  bool odd_arguments; /* Too many, or too large. */
  bool dynamic_stack; /* It needs a stack of unknown size, beyond `private_bytes`. */
  /* Its fixed shared memory for each block, its fixed stack for each thread, and its largest
   * block. */
  uint32_t group_bytes, private_bytes, max_threads;
  uint64_t object; /* Its descriptor's address, once that has been looked up. */
};

/* Its texts point into the code, which must outlive it. */
struct metadata {
  int version;            /* Of the code object. */
  struct text target;     /* "gfx90a:xnack+", or empty before version 4. */
  struct kernel *kernels; /* For the caller to free, even after a failure. */
  size_t count;
};

bool metadata_read(struct code code, struct metadata *metadata, gputime_error *error);

#endif
