#include <gpuintrin.h>

#include <gputime/test.h>

enum { THREADS = 64 };

static __gpu_local uint32_t shared[THREADS] __attribute__((loader_uninitialized));

TEST(Block, HasSharedMemoryOfItsOwn, .blocks = 5, .threads = THREADS) {
  uint32_t thread = __gpu_thread_id(0), base = __gpu_block_id(0) * 1000;
  for (uint32_t round = 0; round < 4; round++) {
    shared[thread] = base + thread + round;
    __gpu_sync_threads();
    EXPECT_EQ(shared[THREADS - 1 - thread], base + THREADS - 1 - thread + round);
    if (round < 3) __gpu_sync_threads();
  }
}

TEST(Block, SumsByHalves, .blocks = 9, .threads = 8) {
  uint32_t thread = __gpu_thread_id_x();
  shared[thread] = __gpu_block_id_x() + thread;
  for (uint32_t half = __gpu_num_threads_x() / 2; __gpu_sync_threads(), half; half /= 2)
    if (thread < half) shared[thread] += shared[thread + half];
  EXPECT_EQ(shared[0], 8 * __gpu_block_id_x() + 28);
}

/* The first 64 threads are whole warps on every GPU. */
TEST(Block, DoesNotWaitForThreadsThatHaveEnded, .threads = 2 * THREADS) {
  uint32_t thread = __gpu_thread_id_x();
  if (thread >= THREADS) return;
  shared[thread] = thread;
  __gpu_sync_threads();
  EXPECT_EQ(shared[thread ^ 33], thread ^ 33);
}
