/* Collects the failures of <gputime/check.h> from kernels that a program launches itself. It is
 * part of libgputime, and needs no clock. See docs/testing.md. */
#ifndef GPUTIME_WATCH_H
#define GPUTIME_WATCH_H

#include <gputime/detail/watched.h>
#include <gputime/host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One failed check. The library owns it, and may add fields at its end. */
typedef struct gputime_failure {
  size_t size;      /* Of this struct, as the library has it. */
  const char *file; /* The check's file and line in the device code. */
  uint32_t line;
  bool is_fatal;                /* It was an ASSERT or a FAIL. */
  uint32_t block[3], thread[3]; /* blockIdx and threadIdx. */
  /* Each operand as it was written, and its value in words; NULL after the last. */
  const char *operands[3], *values[3];
  const char *message; /* The user's own words, or "". */
  const char *text;    /* All of this but the file and line, in googletest's words. */
} gputime_failure;

/* The failure and its strings last until the handler returns. */
typedef void gputime_failure_handler(void *context, const gputime_failure *failure);

/* Host memory to which some modules send their failures, so that those outlast a trap. A check that
 * fails in a module with no watch stops its kernel. A module has one watch at a time, and one
 * thread uses a watch at a time. */
typedef struct gputime_watch gputime_watch;

/* Each starts a watch on the current device or context, which must be current for the calls below
 * too. None of the modules' kernels may be running. On failure it fills in `error`, which may be
 * NULL, and returns NULL; a CUDA module that has no checks is a GPUTIME_NOT_FOUND error.
 * gputime_watch_modules() serves any other runtime. It takes a list, which may be empty. */
gputime_watch *gputime_watch_cuda_module(struct CUmod_st *module, gputime_error *error);
gputime_watch *gputime_watch_cuda_library(struct CUlib_st *library, gputime_error *error);
gputime_watch *gputime_watch_modules(const gputime_module *modules, gputime_error *error);

/* Waits for the device's kernels, and calls `handle` with what has failed since the last call: for
 * each module, its first 5 failures and its first fatal one. `count` gets the number of all
 * failures, handed over or not. Returns false if a kernel trapped, or if the program has left a
 * launch's error unread. The failures are handed over even then, but after a trap `count` has only
 * those. `handle` and `count` may be NULL. */
bool gputime_collect(gputime_watch *watch, gputime_failure_handler *handle, void *context,
                     uint64_t *count, gputime_error *error);

/* Waits for the device's kernels, and frees the watch; NULL does nothing. Call it before a module
 * is unloaded. */
void gputime_unwatch(gputime_watch *watch);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* Watches every CUDA or HIP file of this program that includes <gputime/check.h>. */
static inline gputime_watch *gputime_watch_program(gputime_error *error) {
  return gputime_watch_modules(gputime_modules, error);
}

#endif
