/* Stands in for each back end whose vendor header was missing at build time. Every call then fails,
 * and says what to install. */
#include <gputime/watch.h>

#include "lib/embed/embedded.h"

#define ABSENT(id, header, package)                                                              \
  static bool count_##id(int *count, gputime_error *error) {                                     \
    *count = 0;                                                                                  \
    return fail(error, GPUTIME_NO_DEVICE,                                                        \
                "gputime was built without " header "; install " package " and build it again"); \
  }                                                                                              \
  const struct attacher id##_attacher = {.backend = &id##_backend};                              \
  const struct backend id##_backend = {.name = #id, .count = count_##id}

#ifndef HAVE_CUDA
ABSENT(cuda, "cuda.h", "the CUDA toolkit (nvidia-cuda-toolkit)");

gputime_watch *gputime_watch_cuda_module(struct CUmod_st *module, gputime_error *error) {
  return (void)module, count_cuda(&(int){0}, error), NULL;
}

gputime_watch *gputime_watch_cuda_library(struct CUlib_st *library, gputime_error *error) {
  return (void)library, count_cuda(&(int){0}, error), NULL;
}
#endif
#ifndef HAVE_HSA
ABSENT(hsa, "hsa.h", "libhsa-runtime-dev");
#endif
