/* The list of a program's pages. Under nvcc, hipcc and GCC's OpenMP each source file has a page of
 * its own. Each file adds its page to this list before main(), so that one call can attach a clock
 * to them all. */
#ifndef GPUTIME_SYMBOL_H
#define GPUTIME_SYMBOL_H

#include <gputime/detail/base.h>

typedef struct gputime_symbol {
  const void *symbol; /* The variable's address on the host. */
  /* Gives its device address and size in the current context, through the copy of the runtime that
   * the file was linked with. Returns 0 or that runtime's error code. It is null under OpenMP. */
  int (*find)(const void *symbol, void **address, size_t *size);
  const struct gputime_symbol *next; /* Null in the last. */
} gputime_symbol;

/* A function that a binding finds in a user's shared library with dlsym(). */
#define GPUTIME_FOR_BINDINGS extern "C" __attribute__((__weak__, __visibility__("default")))

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#define GPUTIME_CUDA_RUNTIME 1

static inline int gputime_find_symbol(const void *symbol, void **address, size_t *size) {
  cudaError_t result = cudaGetSymbolAddress(address, symbol);
  return result ? result : cudaGetSymbolSize(size, symbol);
}

/* nvcc lets the host take a device variable by reference only. */
template <class T> static gputime_symbol gputime_symbol_of(const T &variable) {
  return {&variable, gputime_find_symbol, NULL};
}
#define GPUTIME_SYMBOL_OF gputime_symbol_of
#elif defined(__HIP__) && !defined(__HIPCC_RTC__)
#include <hip/hip_runtime_api.h>
#define GPUTIME_HIP_RUNTIME 1

static inline int gputime_find_symbol(const void *symbol, void **address, size_t *size) {
  hipError_t result = hipGetSymbolAddress(address, symbol);
  return result ? result : hipGetSymbolSize(size, symbol);
}

/* Makes a device current, and returns the one that was. */
GPUTIME_FOR_BINDINGS int gputime_exchange_hip_device(int device) {
  int current = device;
  if (!hipGetDevice(&current) && current != device) (void)hipSetDevice(device);
  return current;
}

#define GPUTIME_SYMBOL_OF(variable) {&(variable), gputime_find_symbol, NULL}
#elif defined(GPUTIME_GCC_OPENMP)
#define GPUTIME_SYMBOL_OF(variable) {&(variable), NULL, NULL}
#endif

#ifdef GPUTIME_SYMBOL_OF
/* The start of the list. Each executable and shared library has its own. */
__attribute__((weak, visibility("hidden"))) const gputime_symbol *gputime_symbols;

#if defined(GPUTIME_CUDA_RUNTIME) || defined(GPUTIME_HIP_RUNTIME)
GPUTIME_FOR_BINDINGS const gputime_symbol *gputime_get_symbols(void) { return gputime_symbols; }
#endif

/* Adds this file's page to the list, before main(). */
#define GPUTIME_LIST_SYMBOL(variable)                           \
  __attribute__((constructor)) static void gputime_list(void) { \
    static gputime_symbol listed;                               \
    gputime_symbol symbol = GPUTIME_SYMBOL_OF(variable);        \
    symbol.next = gputime_symbols;                              \
    listed = symbol;                                            \
    gputime_symbols = &listed;                                  \
  }
#endif

#endif
