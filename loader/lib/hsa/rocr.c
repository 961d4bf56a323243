/* Finding and opening ROCr: see rocr.h. */
#include "rocr.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    fail(&open_error, GPUTIME_FAILED, "%s lacks %s; install ROCm 5.2 or later", rocr.path, name);
}

/* Whether the library lies in `subfolder` of a folder of this list, which may be NULL. */
static bool lies_in(const char *folders, const char *subfolder, char path[static PATH_MAX]) {
  for (int length; folders && *folders; folders += length + (folders[length] == ':')) {
    length = (int)strcspn(folders, ":");
    snprintf(path, PATH_MAX, "%.*s%s/" LIBRARY, length, folders, subfolder);
    if (length && !access(path, F_OK)) return true;
  }
  return false;
}

/* A process can have only one ROCr, so use any that is already loaded. Otherwise the user's choice
 * comes first, and the distribution's comes last, since it is often too old to know the GPU. */
static void *choose_library(void) {
  char path[PATH_MAX];
  void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD);
  if (library) return library;
  bool placed = lies_in(secure_getenv("ROCM_PATH"), "/lib", path) ||
                lies_in(secure_getenv("LD_LIBRARY_PATH"), "", path) ||
                lies_in("/opt/rocm", "/lib", path);
  if ((library = dlopen(placed ? path : LIBRARY, RTLD_NOW))) return library;
  if (placed) return fail(&open_error, GPUTIME_NO_DEVICE, "%s", dlerror()), NULL;
  fail(&open_error, GPUTIME_NO_DEVICE, LIBRARY " was not found; install ROCm (libhsa-runtime64-1)");
  return NULL;
}

static void open_library(void) {
  void *library = choose_library();
  if (!library) return;
  struct link_map *map;
  dlinfo(library, RTLD_DI_LINKMAP, (void *)&map);
  rocr.path = map->l_name;
#define FIND(name) find(library, #name, (void *)&rocr.name);
  ROCR_FUNCTIONS(FIND)
  *(void **)&rocr.set_scratch_limit = dlsym(library, "hsa_amd_agent_set_async_scratch_limit");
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
