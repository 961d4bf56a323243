#include "rocr.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#define LIBRARY "libhsa-runtime64.so.1"

struct rocr rocr;

static gputime_error open_error;

const char *rocr_text(hsa_status_t status) {
  const char *text = NULL;
  if (rocr.hsa_status_string(status, &text) != HSA_STATUS_SUCCESS || !text) return "unknown error";
  const char *after_name = strstr(text, ": ");
  return after_name ? after_name + 2 : text;
}

bool rocr_check(hsa_status_t status, const char *call, gputime_error *error) {
  if (status == HSA_STATUS_SUCCESS || status == HSA_STATUS_INFO_BREAK) return true;
  if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
    return fail_call(error, GPUTIME_FAILED, call, (int)status,
                     "ROCr is out of memory or of another resource");
  return fail_call(error, GPUTIME_FAILED, call, (int)status, "%s", rocr_text(status));
}

static void find(void *library, const char *name, void *function) {
  if (!(*(void **)function = dlsym(library, name)))
    fail(&open_error, GPUTIME_FAILED, LIBRARY " lacks %s; install ROCm 5.2 or later", name);
}

/* AMD's own packages leave the library off the search path. */
static void open_library(void) {
  void *library = dlopen(LIBRARY, RTLD_NOW) ?: dlopen("/opt/rocm/lib/" LIBRARY, RTLD_NOW);
  if (!library) {
    fail(&open_error, GPUTIME_NO_DEVICE,
         LIBRARY " was not found; install ROCm (libhsa-runtime64-1)");
    return;
  }
#define FIND(name) find(library, #name, (void *)&rocr.name);
  ROCR_FUNCTIONS(FIND)
}

bool rocr_retain(gputime_error *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_library);
  if (open_error.status) {
    if (error) *error = open_error;
    return false;
  }
  hsa_status_t status = rocr.hsa_init();
  if (status != HSA_STATUS_ERROR_OUT_OF_RESOURCES) return rocr_check(status, "hsa_init", error);
  return fail_call(
      error, GPUTIME_NO_DEVICE, "hsa_init", (int)status,
      "ROCr found no GPU; load the amdgpu driver, and check that you may open /dev/kfd");
}
