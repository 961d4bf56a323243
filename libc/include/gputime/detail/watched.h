/* The list of a program's modules that hold checks. Under nvcc and hipcc each source file is a
 * module, which counts its own failures. Each adds itself to this list before main(), so that one
 * call can watch them all: see <gputime/watch.h>. */
#ifndef GPUTIME_WATCHED_H
#define GPUTIME_WATCHED_H

#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#include <gputime/detail/base.h>

/* What a watch needs of a GPU runtime. Each function gets the module's `context`, and returns 0 or
 * that runtime's code for what went wrong. */
typedef struct gputime_runtime {
  /* `pin` lets the device reach whole pages of the host's memory, and gives their address there.
   * `unpin` undoes that. */
  int (*pin)(const void *context, void *memory, size_t size, void **on_device);
  int (*unpin)(const void *context, void *memory);
  /* Copy from and to the module's variable __gputime_test_record. A write may return before the
   * bytes have reached the device, as long as it no longer needs `from`. */
  int (*read)(const void *context, void *to, size_t size);
  int (*write)(const void *context, const void *from, size_t size);
  /* Waits until all the device's kernels have ended. */
  int (*wait)(const void *context);
} gputime_runtime;

/* A module that may hold checks. */
typedef struct gputime_module {
  const gputime_runtime *runtime; /* It must outlast any watch. */
  const void *context;            /* Whatever tells the runtime's functions which module this is. */
  struct gputime_module *next;    /* Null in the last. */
} gputime_module;

#ifndef GPUTIME_IMAGE
/* The start of the list, which a program shares with its shared libraries. */
__attribute__((__weak__, __visibility__("default"))) gputime_module *gputime_modules;
#endif

#if defined(GPUTIME_FOR_RUNNER)
#elif defined(__CUDACC__)
#define GPUTIME_API(name) cuda##name
#elif defined(__HIP__)
#include <hip/hip_runtime_api.h>
#define GPUTIME_API(name) hip##name
#endif

#ifdef GPUTIME_API
/* These calls must be compiled here, as each library may have its own copy of the runtime. */
namespace {
struct gputime_own_runtime {
  /* Clears the error of a call of ours, so that the program does not take it for its own. */
  static int result(int code) { return code ? (void)GPUTIME_API(GetLastError)(), code : 0; }

  /* CUDA and HIP number these alike. */
  enum {
    gputime_bad_value = 1,
    gputime_bad_shape = 9,
    gputime_bad_kernel = 98,
    gputime_no_device = 100,
    gputime_no_code = 209,
    gputime_no_resources = 701
  };

  /* A kernel that could not be launched has failed no check, and must not pass for that reason. So
   * this takes the error of a launch that the program has not asked about. */
  static int unread_launch_error() {
    int code = GPUTIME_API(PeekAtLastError)();
    bool is_of_launch = code == gputime_bad_value || code == gputime_bad_shape ||
                        code == gputime_bad_kernel || code == gputime_no_code ||
                        code == gputime_no_resources;
    return is_of_launch ? result(code) : 0;
  }

  static int pin(const void *, void *memory, size_t size, void **on_device) {
    /* CUDA gives one error for an old driver and for none, and only the first is a fault. */
    int version;
    if (!GPUTIME_API(DriverGetVersion)(&version) && !version) return gputime_no_device;
    unread_launch_error(); /* Drops one from before the watch began. */
    return result(GPUTIME_API(HostRegister)(memory, size, GPUTIME_API(HostRegisterMapped))
                      ?: GPUTIME_API(HostGetDevicePointer)(on_device, memory, 0));
  }
  static int unpin(const void *, void *memory) {
    return result(GPUTIME_API(HostUnregister)(memory));
  }
  static int read(const void *symbol, void *to, size_t size) {
    return result(GPUTIME_API(MemcpyFromSymbol)(to, symbol, size));
  }
  static int write(const void *symbol, const void *from, size_t size) {
    int code = result(GPUTIME_API(MemcpyToSymbol)(symbol, from, size));
    return code == gputime_no_code ? 0 : code; /* A file for other GPUs has nothing to watch. */
  }
  static int wait(const void *) {
    int earlier = unread_launch_error(); /* HIP forgets it at the next call. */
    return result(GPUTIME_API(DeviceSynchronize)()) ?: earlier;
  }
};
} // namespace

/* nvcc lets the host take a device variable by reference only. */
template <class T> static const void *gputime_address_of(const T &variable) { return &variable; }

static gputime_module gputime_this_module;

__attribute__((__destructor__)) static void gputime_unlist_module(void) {
  gputime_module **link = &gputime_modules;
  while (*link && *link != &gputime_this_module) link = &(*link)->next;
  if (*link) *link = gputime_this_module.next;
}

#define GPUTIME_WATCH_FILE(variable)                                                     \
  __attribute__((__constructor__)) static void gputime_list_module(void) {               \
    using own = gputime_own_runtime;                                                     \
    static const gputime_runtime runtime = {own::pin, own::unpin, own::read, own::write, \
                                            own::wait};                                  \
    gputime_this_module = {&runtime, gputime_address_of(variable), gputime_modules};     \
    gputime_modules = &gputime_this_module;                                              \
  }
#endif
#endif

#endif
