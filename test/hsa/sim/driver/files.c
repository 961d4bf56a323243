/* Stands in front of libc, to take the calls that are meant for the driver's files. */
#undef _FORTIFY_SOURCE /* It would define open() itself. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "driver.h"

#define LIBC(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define TOPOLOGY "/sys/devices/virtual/kfd/kfd/topology"

static bool starts_with(const char *path, const char *prefix) {
  return !strncmp(path, prefix, strlen(prefix));
}

EXPORT int open(const char *path, int flags, ...) {
  if (!strcmp(path, "/dev/kfd")) {
    chip_configure();
    disassembler_open();
    memory_open();
    return kfd_file;
  }
  if (starts_with(path, "/dev/dri/renderD") && render_file >= 0) return dup(render_file);
  va_list list;
  va_start(list, flags);
  int mode = va_arg(list, int);
  va_end(list);
  return LIBC(open)(path, flags, mode);
}

EXPORT int ioctl(int file, unsigned long request, ...) {
  va_list list;
  va_start(list, request);
  void *args = va_arg(list, void *);
  va_end(list);
  if (file != kfd_file || _IOC_TYPE(request) != AMDKFD_IOCTL_BASE)
    return LIBC(ioctl)(file, request, args);
  pthread_mutex_lock(&driver_lock);
  int error = kfd_answer(_IOC_NR(request), args);
  pthread_mutex_unlock(&driver_lock);
  if (error) errno = error;
  return error ? -1 : 0;
}

/* From sysfs to the folder that ../topology wrote. */
static const char *redirect(const char *path, char buffer[static PATH_MAX]) {
  if (!path || !starts_with(path, TOPOLOGY)) return path;
  snprintf(buffer, PATH_MAX, "%s%s", getenv("HSA_SIM_TOPOLOGY"), path + strlen(TOPOLOGY));
  return buffer;
}

EXPORT FILE *fopen(const char *path, const char *mode) {
  return LIBC(fopen)(redirect(path, (char[PATH_MAX]){0}), mode);
}

EXPORT DIR *opendir(const char *path) { return LIBC(opendir)(redirect(path, (char[PATH_MAX]){0})); }
