/* Finds the pages of a caller's CUDA modules. */
#include "driver.h"
#include "lib/embed/embedded.h"

static bool look_up(struct holder holder, CUdeviceptr *address, size_t *size,
                    gputime_error *error) {
  void *handle = (void *)holder.handle;
  if (holder.kind == HOLDER_MODULE)
    return CUDA(cuModuleGetGlobal, address, size, handle, GPUTIME_PAGE_SYMBOL);
  if (holder.kind == HOLDER_LIBRARY)
    return cuda_library_variable(handle, GPUTIME_PAGE_SYMBOL, address, size, error);
  const gputime_symbol *symbol = handle;
  int code = symbol->find(symbol->symbol, (void **)address, size);
  return !code || fail_call(error, GPUTIME_FAILED, "cudaGetSymbolAddress", code,
                            "the CUDA runtime could not find a page");
}

static void *find_page(struct device *device, struct holder holder, size_t *size,
                       gputime_error *error) {
  CUdeviceptr address = 0;
  return IN_CONTEXT(cuda_of(device), look_up(holder, &address, size, error)) ? (void *)address
                                                                             : NULL;
}

/* Opening a CUDA device changes nothing for the rest of the process. */
static struct device *join(int ordinal, gputime_error *error) {
  return cuda_backend.open(ordinal, error);
}

const struct attacher cuda_attacher = {&cuda_backend, true, join, find_page};
