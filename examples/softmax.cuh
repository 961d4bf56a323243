/* The kernel that softmax_test.cu and softmax_gtest.cu test. A block takes a row, and needs a float
 * of dynamic shared memory for each column. */
#pragma once

#include <cuda_fp16.h>

#include <gputime/check.h>

template <class T> __device__ void softmax_row(const T *in, T *out, int columns) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < columns; i += blockDim.x) row[i] = (float)in[i];
  __syncthreads();
  float most = row[0], sum = 0;
  for (int i = 0; i < columns; i++) most = fmaxf(most, row[i]);
  for (int i = 0; i < columns; i++) sum += expf(row[i] - most);
  GPUTIME_EXPECT_GE(sum, 1.0F) << "in row " << blockIdx.x; /* A NaN fails it. */
  for (int i = threadIdx.x; i < columns; i += blockDim.x) out[i] = (T)(expf(row[i] - most) / sum);
}

template <class T> __global__ void softmax(const T *in, T *out, int columns) {
  softmax_row(in + blockIdx.x * columns, out + blockIdx.x * columns, columns);
}
