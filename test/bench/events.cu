/* The same kernels as benchmarks; or with PLAIN defined as ordinary kernels, which peers.py times
 * with CUDA events and with Triton's do_bench. The small ones fit an H100's L2 cache. */
#include "kernels.h"

#define SMALL (FLOATS / 32)

/* X(Suite, Name, blocks, call, option) */
#define OF_SIZE(X, size, floats, n)                                              \
  X(Copy, size, floats / 4 / THREADS, copy(), .bytes = 8.0 * floats)             \
  X(Scalar, size, floats / THREADS, scalar_copy(), .bytes = 8.0 * floats)        \
  X(Norm, size, floats / ROW, rms_norm(), .bytes = 8.0 * floats)                 \
  X(Reduce, size, floats / ROW, reduce(), .bytes = 4.0 * floats)                 \
  X(Softmax, size, floats / ROW, softmax(), .bytes = 8.0 * floats)               \
  X(Sgemm, size, n / 128 * (n / 128), sgemm<n>(), .operations = 2.0 * n * n * n) \
  X(Hgemm, size, n / 128 * (n / 128), hgemm<n>(), .operations = 2.0 * n * n * n)
#define KERNELS(X) OF_SIZE(X, Small, SMALL, 1024) OF_SIZE(X, Large, FLOATS, 4096)

#ifdef PLAIN

extern "C" __global__ void fill_input() { fill(); }
extern "C" __global__ void nothing() {}

#define DEFINE(suite, name, count, call, work)                     \
  extern "C" __device__ const int suite##_##name##_blocks = count; \
  extern "C" __global__ void suite##_##name() { call; }
KERNELS(DEFINE)

#else

#include <gputime/test.h>

#define DEFINE(suite, name, count, call, work)                    \
  BENCH(suite, name, .blocks = count, .threads = THREADS, work) { \
    BENCH_ONCE fill();                                            \
    BENCH_LOOP call;                                              \
  }
KERNELS(DEFINE)

#endif
