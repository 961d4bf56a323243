/* Takes a small block and frees it. heap_cuda.cu does the same with CUDA's malloc. */
#include <stdlib.h>

#include <gputime/test.h>

BENCH(Heap, MallocAndFree) {
  BENCH_LOOP {
    void *block = malloc(BENCH_HIDE(64));
    BENCH_KEEP((uintptr_t)block);
    free(block);
  }
}
