/* gemm PAIRS: a cuBLAS loop's speed beside clocks that follow, and beside none. The two take turns,
 * and many clocks run at once, as the card's speed wanders by more than one clock costs. */
#include <cublas_v2.h>
#include <math.h>

#include "../../../examples/example.h"

#define N 4096
#define GEMMS 1500

#define CLOCKS 16

static double gemms_ms(cublasHandle_t blas, char *matrices) {
  float one = 1, zero = 0;
  uint64_t start_ns = host_ns();
  for (int i = 0; i < GEMMS; i++)
    VENDOR(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, N, N, N, &one, matrices, CUDA_R_16BF, N,
                        matrices, CUDA_R_16BF, N, &zero, matrices + 2 * N * N, CUDA_R_16BF, N,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  VENDOR(cudaDeviceSynchronize());
  return (double)(host_ns() - start_ns) / 1e6;
}

static double loop_ms(cublasHandle_t blas, char *matrices, bool follows) {
  gputime_clock *clocks[CLOCKS] = {};
  for (gputime_clock *&clock : clocks)
    if (follows) GPUTIME((clock = gputime_open_cuda(0, NULL, &error)));
  gemms_ms(blas, matrices); /* The card warms up, and the clocks' first quick syncs pass. */
  double ms = gemms_ms(blas, matrices);
  for (gputime_clock *clock : clocks) gputime_close(clock);
  return ms;
}

int main(int, char **argv) {
  int pairs = atoi(argv[1]);
  cublasHandle_t blas;
  char *matrices;
  VENDOR(cublasCreate(&blas) || cudaMalloc(&matrices, 4 * N * N) ||
         cudaMemset(matrices, 0, 4 * N * N));
  double sum = 0, squares = 0, ms[2] = {};
  for (int pair = 0; pair < pairs; pair++) {
    for (int follows : {pair % 2, 1 - pair % 2}) ms[follows] = loop_ms(blas, matrices, follows);
    double cost = 100 * (ms[1] / ms[0] - 1) / CLOCKS;
    sum += cost, squares += cost * cost;
  }
  double mean = sum / pairs;
  printf("a GEMM loop of %.0f ms at %.0f TFLOP/s: each clock costs it %.3f%% +- %.3f%%\n", ms[0],
         2.0 * N * N * N * GEMMS / ms[0] / 1e9, mean,
         sqrt((squares / pairs - mean * mean) / (pairs - 1)));
}
