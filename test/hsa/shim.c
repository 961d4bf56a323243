/* Stands in front of the real ROCr, to make each call fail in turn and to count what a failure
 * leaves behind. It has only the functions that the loader uses. See ./simulate. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/hsa/rocr.h"

/* Each of these functions takes at most eight words, and gives one. */
#define WORDS \
  uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, uint64_t g, uint64_t h
typedef uint64_t function(WORDS);

#define DECLARE(name) static function *real_##name;
ROCR_FUNCTIONS(DECLARE)

static _Atomic long calls;

/* How many runtimes, queues, signals, allocations, readers and executables the program holds. */
__attribute__((visibility("default"))) _Atomic int hsa_sim_objects;

__attribute__((constructor)) static void open_real(void) {
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): ./simulate chooses the library.
  void *library = dlopen(getenv("HSA_SIM_REAL_ROCR"), RTLD_NOW);
#define FIND(name) real_##name = (function *)dlsym(library, #name);
  ROCR_FUNCTIONS(FIND)
}

/* Tests may change the setting as they go, so each new value starts the count again. */
static bool must_fail(const char *name) {
  static long last_victim;
  long victim = strtol(getenv("HSA_SIM_FAIL") ?: "0", NULL, 10);
  if (victim != last_victim) calls = 0;
  last_victim = victim;
  if (++calls != victim) return false;
  FILE *log = fopen(getenv("HSA_SIM_FAIL_LOG") ?: "/dev/null", "we");
  if (!log) abort();
  fprintf(log, "%s\n", name);
  fclose(log);
  return true;
}

/* An object counts as given back even if that call was made to fail. */
static uint64_t count_objects(const char *name, uint64_t result) {
  if (strstr(name, "_destroy") || strstr(name, "pool_free") || strstr(name, "_shut_down"))
    hsa_sim_objects--;
  if ((strstr(name, "_create") || strstr(name, "_allocate") || strstr(name, "_init")) &&
      !(uint32_t)result)
    hsa_sim_objects++;
  return result;
}

#define FORWARD(name, fallible)                                                        \
  __attribute__((visibility("default"))) uint64_t shim_##name(WORDS) __asm__(#name);   \
  uint64_t shim_##name(WORDS) {                                                        \
    if ((fallible) && must_fail(#name)) return count_objects(#name, HSA_STATUS_ERROR); \
    return count_objects(#name, real_##name(a, b, c, d, e, f, g, h));                  \
  }
#define FALLIBLE(name) FORWARD(name, true)
#define INFALLIBLE(name) FORWARD(name, false)

ROCR_CHECKED_FUNCTIONS(FALLIBLE)
ROCR_UNCHECKED_FUNCTIONS(INFALLIBLE)
