/* gemm PAIRS: a cuBLAS loop's speed beside a clock that follows, and beside one that does not. The
 * two take turns, as the card's speed wanders by more than the difference. */
#include <cublas_v2.h>
#include <math.h>

#include "../../../examples/example.h"

#define N 4096
#define GEMMS 1500

static double loop_ms(cublasHandle_t blas, char *matrices, bool follows) {
  gputime_options options = {};
  options.manual_sync = !follows;
  gputime_clock *clock = gputime_open_cuda(0, &options, &error);
  GPUTIME(clock);
  float one = 1, zero = 0;
  uint64_t start_ns = host_ns();
  for (int i = 0; i < GEMMS; i++)
    VENDOR(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, N, N, N, &one, matrices, CUDA_R_16BF, N,
                        matrices, CUDA_R_16BF, N, &zero, matrices + 2 * N * N, CUDA_R_16BF, N,
                        CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  VENDOR(cudaDeviceSynchronize());
  double ms = (double)(host_ns() - start_ns) / 1e6;
  gputime_close(clock);
  return ms;
}

int main(int, char **argv) {
  int pairs = atoi(argv[1]);
  cublasHandle_t blas;
  char *matrices;
  VENDOR(cublasCreate(&blas) || cudaMalloc(&matrices, 4 * N * N) ||
         cudaMemset(matrices, 0, 4 * N * N));
  double sum = 0, squares = 0, ms[2] = {loop_ms(blas, matrices, true)};
  for (int pair = 0; pair < pairs; pair++) {
    for (int follows : {pair % 2, 1 - pair % 2}) ms[follows] = loop_ms(blas, matrices, follows);
    double cost = 100 * (ms[1] / ms[0] - 1);
    sum += cost, squares += cost * cost;
  }
  double mean = sum / pairs;
  printf("a GEMM loop of %.0f ms at %.0f TFLOP/s: following costs it %.3f%% +- %.3f%%\n", ms[0],
         2.0 * N * N * N * GEMMS / ms[0] / 1e9, mean,
         sqrt((squares / pairs - mean * mean) / (pairs - 1)));
}
