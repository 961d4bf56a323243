/* An ordinary googletest program, which launches its own kernels. Their checks fail its tests.
 *   nvcc softmax_gtest.cu $(pkg-config --cflags --libs gputime) -lgtest_main -lgtest */
#include <gputime/gtest.h>

#include "softmax.cuh"

TEST(Softmax, SharesOutEqualRowsEqually) {
  const int rows = 8, columns = 500;
  float *cells;
  ASSERT_EQ(cudaMallocHost(&cells, rows * columns * sizeof *cells), cudaSuccess);
  for (int i = 0; i < rows * columns; i++) cells[i] = (float)(i / columns * 100);

  softmax<<<rows, 128, columns * sizeof(float)>>>(cells, cells, columns);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  for (int i = 0; i < rows * columns; i++) EXPECT_FLOAT_EQ(cells[i], 1.0F / columns);
  cudaFreeHost(cells);
}
