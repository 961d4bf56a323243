/* <gpuintrin.h> has this linked into an image that uses shared memory. See machine.h. */
gputime_cpu_shared_memory = 1;
