/* What a span costs: the slowdown of kernels that differ only in having spans, by CUDA events, for
 * each clock read that a warp records. A span has two. */
#include <cstdio>
#include <cstdlib>
#include <mma.h>

#include <gputime/span.h>

#define CHECK(call) ((call) ? (fprintf(stderr, "%s failed\n", #call), exit(1)) : (void)0)
#define MEMORY_SIZE (64 << 20)

struct job {
  float *a, *b, *c;
  void *spans;
  int k;
};

enum method { PLAIN, SPANS, RING };

/* A ring keeps each warp's latest 64. */
#define TRACK(spans_each)                                                     \
  GPUTIME_TRACK_IN(track, METHOD == PLAIN ? nullptr : job.spans, MEMORY_SIZE, \
                   METHOD == RING ? 64 : spans_each, .ring = METHOD == RING)
#define PHASE(name, ...)       \
  if (METHOD == PLAIN) {       \
    __VA_ARGS__;               \
  } else {                     \
    GPUTIME_SPAN(track, name); \
    __VA_ARGS__;               \
  }

/* SGEMM on packed panels: a block makes 128 x 64 of the result, and a thread 8 x 8. */
template <method METHOD> __global__ void __launch_bounds__(128, 2) blocked(job job) {
  __shared__ float4 a[8 * 32], b[8 * 16];
  int id = threadIdx.x, x = id % 8, y = id / 8;
  const float4 *next_a = (const float4 *)job.a + blockIdx.y * 32 * job.k + id;
  const float4 *next_b = (const float4 *)job.b + blockIdx.x * 16 * job.k + id;
  float sums[64] = {};
  TRACK(job.k / 4);
#pragma unroll 1
  for (int k = 0; k < job.k; k += 8, next_a += 256, next_b += 128) {
    PHASE("load", a[id] = next_a[0], a[id + 128] = next_a[128], b[id] = next_b[0]; __syncthreads())
    PHASE(
        "multiply", _Pragma("unroll") for (int i = 0; i < 8; i++) {
          float4 column[] = {a[i * 32 + y], a[i * 32 + y + 16]},
                 row[] = {b[i * 16 + x], b[i * 16 + x + 8]};
          for (int j = 0; j < 64; j++) sums[j] += ((float *)column)[j / 8] * ((float *)row)[j % 8];
        } __syncthreads())
  }
  for (int j = 0; j < 64; j++) job.c[(gputime_block_index() * 64 + j) * 128 + id] = sums[j];
}

/* The textbook SGEMM, which waits on the unit that also stores spans. */
template <method METHOD> __global__ void tiled(job job) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y, n = gridDim.x * 16;
  int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  TRACK(job.k / 8);
#pragma unroll 1
  for (int k = 0; k < job.k; k += 16) {
    PHASE("load", a[y][x] = job.a[row * job.k + k + x], b[y][x] = job.b[(k + y) * n + column];
          __syncthreads())
    PHASE("multiply", for (int i = 0; i < 16; i++) sum += a[y][i] * b[i][x]; __syncthreads())
  }
  job.c[row * n + column] = sum;
}

/* Half-precision GEMM on tensor cores: a block makes 128 x 128 of the result, and a warp 32 x 64.
 */
template <method METHOD> __global__ void __launch_bounds__(256, 1) tensor(job job) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half a[128][72], b[128][72];
  int id = threadIdx.x, row = id / 64 * 32, column = id / 32 % 2 * 64;
  const uint4 *next_a = (const uint4 *)job.a + blockIdx.y * 16 * job.k + id;
  const uint4 *next_b = (const uint4 *)job.b + blockIdx.x * 16 * job.k + id;
  fragment<accumulator, 16, 16, 16, float> sums[8];
  for (auto &sum : sums) fill_fragment(sum, 0);
  TRACK(job.k / 32);
#pragma unroll 1
  for (int k = 0; k < job.k; k += 64, next_a += 1024, next_b += 1024) {
    PHASE(
        "load", for (int i = 0; i < 4; i++) {
          *(uint4 *)&a[i * 32 + id / 8][id % 8 * 8] = next_a[i * 256];
          *(uint4 *)&b[i * 32 + id / 8][id % 8 * 8] = next_b[i * 256];
        } __syncthreads())
    PHASE(
        "multiply", _Pragma("unroll") for (int i = 0; i < 64; i += 16) {
          fragment<matrix_a, 16, 16, 16, half, row_major> rows[2];
          fragment<matrix_b, 16, 16, 16, half, col_major> columns[4];
          for (int j = 0; j < 2; j++) load_matrix_sync(rows[j], &a[row + 16 * j][i], 72);
          for (int j = 0; j < 4; j++) load_matrix_sync(columns[j], &b[column + 16 * j][i], 72);
          for (int j = 0; j < 8; j++) mma_sync(sums[j], rows[j / 4], columns[j % 4], sums[j]);
        } __syncthreads())
  }
  for (int j = 0; j < 8; j++)
    store_matrix_sync(job.c + ((gputime_block_index() * 8 + id / 32) * 8 + j) * 256, sums[j], 16,
                      mem_row_major);
}

/* Dependent multiply-adds, which leave nothing to hide a span behind. */
template <method METHOD> __global__ void chain(job job) {
  float x = job.a[0], factor = job.b[0];
  TRACK(job.k);
#pragma unroll 4
  for (int k = 0; k < job.k; k++) {
    PHASE("chain", for (int i = 0; i < 32; i++) x = x * factor + factor)
  }
  job.c[0] = x;
}

__global__ void count_cycles(double *cycles_per_ms) {
  gputime_stamp start = gputime_stopwatch_start(), stop;
  do stop = gputime_stopwatch_stop();
  while (stop.ticks - start.ticks < 50000000);
  *cycles_per_ms = 1e6 * (stop.cycles - start.cycles) / (stop.ticks - start.ticks);
}

static float least_ms(void (*kernel)(job), dim3 blocks, dim3 threads, job job) {
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start) || cudaEventCreate(&stop));
  float least = 1e9, ms;
  for (int run = 0; run < 50; run++) {
    CHECK(cudaMemsetAsync(job.spans, 0, sizeof(gputime_spans_header)) || cudaEventRecord(start));
    kernel<<<blocks, threads>>>(job);
    CHECK(cudaEventRecord(stop) || cudaEventSynchronize(stop) || cudaGetLastError());
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    if (ms < least) least = ms;
  }
  return least;
}

int main() {
  job job;
  for (void *memory : {(void *)&job.a, (void *)&job.b, (void *)&job.c, (void *)&job.spans})
    CHECK(cudaMalloc((void **)memory, MEMORY_SIZE) || cudaMemset(*(void **)memory, 0, MEMORY_SIZE));
  double cycles_per_ms;
  count_cycles<<<1, 1>>>((double *)job.c);
  CHECK(cudaMemcpy(&cycles_per_ms, job.c, sizeof cycles_per_ms, cudaMemcpyDeviceToHost));

  puts("kernel    blocks      k  cycles in a span  slowdown  cycles a record  in a ring");
#define ROW(kernel, blocks, threads, depth, spans)                                             \
  do {                                                                                         \
    job.k = depth;                                                                             \
    double plain = least_ms(kernel<PLAIN>, blocks, threads, job) * cycles_per_ms / (spans);    \
    double traced = least_ms(kernel<SPANS>, blocks, threads, job) * cycles_per_ms / (spans);   \
    double ring = least_ms(kernel<RING>, blocks, threads, job) * cycles_per_ms / (spans);      \
    printf("%-8s %7u %6d %17.0f %8.1f%% %16.1f %10.1f\n", #kernel, blocks.x * blocks.y, depth, \
           plain, 100 * (traced / plain - 1), (traced - plain) / 2, (ring - plain) / 2);       \
  } while (0)
  ROW(blocked, dim3(1, 1), 128, 4096, 1024);
  ROW(blocked, dim3(22, 6), 128, 1024, 256);
  ROW(blocked, dim3(22, 12), 128, 1024, 256);
  ROW(blocked, dim3(22, 6), 128, 2048, 512);
  ROW(blocked, dim3(22, 12), 128, 4096, 1024);
  ROW(tiled, dim3(12, 11), dim3(16, 16), 2048, 256);
  ROW(tensor, dim3(12, 11), 256, 8192, 256);
  ROW(chain, dim3(1, 1), 32, 20000, 20000);
}
