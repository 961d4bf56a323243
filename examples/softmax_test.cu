/* Tests whose bodies run on the GPU.
 *   gputime test softmax_test.cu */
#include <gputime/test.h>

#include "softmax.cuh"

constexpr int COLUMNS = 1000;

template <class T> struct Softmax : testing::Test {
  T *in = (T *)gputime_buffer(0), *out = (T *)gputime_buffer(1);
  float *wanted = (float *)gputime_buffer(2);

  __device__ void SetUp() override {
    for (int i = threadIdx.x; i < COLUMNS; i += blockDim.x) {
      in[i] = (T)logf(1 + i % 4);
      wanted[i] = (1 + i % 4) / (2.5F * COLUMNS);
    }
    __syncthreads();
  }
};

using Reals = testing::Types<float, __half>;
TYPED_TEST_SUITE(Softmax, Reals);

TYPED_TEST(Softmax, UndoesLogarithms, .threads = 256, .shared_bytes = 4 * COLUMNS,
           .buffers = {4 * COLUMNS, 4 * COLUMNS, 4 * COLUMNS}) {
  softmax_row(this->in, this->out, COLUMNS);
  __syncthreads();
  if (!threadIdx.x) EXPECT_ALLCLOSE(this->out, this->wanted, COLUMNS, 2e-3, 0);
}
