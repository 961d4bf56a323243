/* Kernels of the kinds that people tune, for events.cu. Each is the body of one launch. */
#include <cstdint>
#include <cuda_fp16.h>
#include <mma.h>

#define FLOATS (1 << 26) /* 256 MiB */
#define THREADS 256
#define ROW 4096

__device__ float4 input[FLOATS / 4], output[FLOATS / 4], weights[ROW / 4];

/* Zeros would draw less power than real data. Each word is also two halves of modest size. */
static __device__ void fill() {
  unsigned blocks = gridDim.x, first = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned i = first; i < FLOATS; i += blocks * blockDim.x) {
    unsigned noise = i * 0x9e3779b1U;
    float value = __uint_as_float(((noise ^ noise >> 15) & 0x83ff83ff) | 0x3c003c00);
    ((float *)input)[i] = value;
    if (i < ROW) ((float *)weights)[i] = value;
  }
}

template <class Combine> static __device__ float across_block(float x, Combine combine) {
  __shared__ float of_warps[THREADS / 32];
  for (int apart = 16; apart; apart /= 2) x = combine(x, __shfl_xor_sync(~0U, x, apart));
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = x;
  __syncthreads();
  x = of_warps[0];
  for (int i = 1; i < THREADS / 32; i++) x = combine(x, of_warps[i]);
  return x;
}

static __device__ float block_sum(float x) {
  return across_block(x, [](float a, float b) { return a + b; });
}

/* A thread's share of its block's row. */
struct share {
  enum { VECTORS = ROW / 4 / THREADS, COUNT = 4 * VECTORS };
  __align__(16) float at[COUNT];

  __device__ share(const float4 *row) {
    for (int i = 0; i < VECTORS; i++) ((float4 *)at)[i] = row[i * THREADS + threadIdx.x];
  }
  __device__ void store(float4 *row) const {
    for (int i = 0; i < VECTORS; i++) row[i * THREADS + threadIdx.x] = ((const float4 *)at)[i];
  }
};

static __device__ void copy() {
  unsigned i = blockIdx.x * THREADS + threadIdx.x;
  output[i] = input[i];
}

/* Its warps are so short-lived that it shows whatever is added to them. */
static __device__ void scalar_copy() {
  unsigned i = blockIdx.x * THREADS + threadIdx.x;
  ((float *)output)[i] = ((const float *)input)[i];
}

static __device__ void rms_norm() {
  share x(input + blockIdx.x * (ROW / 4)), weight(weights);
  float squares = 0;
  for (float value : x.at) squares += value * value;
  float scale = rsqrtf(block_sum(squares) / ROW + 1e-6F);
  for (int i = 0; i < x.COUNT; i++) x.at[i] *= scale * weight.at[i];
  x.store(output + blockIdx.x * (ROW / 4));
}

static __device__ void reduce() {
  share x(input + blockIdx.x * (ROW / 4));
  float sum = 0;
  for (float value : x.at) sum += value;
  sum = block_sum(sum);
  if (!threadIdx.x) ((float *)output)[blockIdx.x] = sum;
}

static __device__ void softmax() {
  share x(input + blockIdx.x * (ROW / 4));
  float most = x.at[0], sum = 0;
  for (float value : x.at) most = fmaxf(most, value);
  most = across_block(most, [](float a, float b) { return fmaxf(a, b); });
  for (float &value : x.at) sum += value = __expf(value - most);
  float scale = 1 / block_sum(sum);
  for (float &value : x.at) value *= scale;
  x.store(output + blockIdx.x * (ROW / 4));
}

/* An N x N x N product of packed panels: a block makes 128 x 128 of it, and a thread 8 x 8. */
template <int N> static __device__ void sgemm() {
  __shared__ float4 a[8 * 32], b[8 * 32];
  int id = threadIdx.x, x = id % 16, y = id / 16;
  const float4 *next_a = input + blockIdx.x / (N / 128) * 32 * N + id;
  const float4 *next_b = input + N * N / 4 + blockIdx.x % (N / 128) * 32 * N + id;
  float sums[64] = {};
#pragma unroll 1
  for (int k = 0; k < N; k += 8, next_a += THREADS, next_b += THREADS) {
    a[id] = *next_a, b[id] = *next_b;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 8; i++) {
      float4 column[] = {a[i * 32 + y], a[i * 32 + y + 16]},
             row[] = {b[i * 32 + x], b[i * 32 + x + 16]};
      for (int j = 0; j < 64; j++) sums[j] += ((float *)column)[j / 8] * ((float *)row)[j % 8];
    }
    __syncthreads();
  }
  for (int j = 0; j < 64; j++) ((float *)output)[(blockIdx.x * 64 + j) * THREADS + id] = sums[j];
}

/* The same in half precision on tensor cores, where a warp makes 32 x 64. */
template <int N> static __device__ void hgemm() {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half a[128][72], b[128][72];
  int id = threadIdx.x, row = id / 64 * 32, column = id / 32 % 2 * 64;
  const float4 *next_a = input + blockIdx.x / (N / 128) * 16 * N + id;
  const float4 *next_b = input + N * N / 8 + blockIdx.x % (N / 128) * 16 * N + id;
  fragment<accumulator, 16, 16, 16, float> sums[8];
  for (auto &sum : sums) fill_fragment(sum, 0);
#pragma unroll 1
  for (int k = 0; k < N; k += 64, next_a += 1024, next_b += 1024) {
    for (int i = 0; i < 4; i++) {
      *(float4 *)&a[i * 32 + id / 8][id % 8 * 8] = next_a[i * THREADS];
      *(float4 *)&b[i * 32 + id / 8][id % 8 * 8] = next_b[i * THREADS];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 64; i += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> rows[2];
      fragment<matrix_b, 16, 16, 16, half, col_major> columns[4];
      for (int j = 0; j < 2; j++) load_matrix_sync(rows[j], &a[row + 16 * j][i], 72);
      for (int j = 0; j < 4; j++) load_matrix_sync(columns[j], &b[column + 16 * j][i], 72);
      for (int j = 0; j < 8; j++) mma_sync(sums[j], rows[j / 4], columns[j % 4], sums[j]);
    }
    __syncthreads();
  }
  for (int j = 0; j < 8; j++)
    store_matrix_sync((float *)output + ((blockIdx.x * 8 + id / 32) * 8 + j) * 256, sums[j], 16,
                      mem_row_major);
}
