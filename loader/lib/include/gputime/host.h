/* libgputime: keeps a device's page in step with the host's clocks. See docs/embedding.md.
 *
 * Every function is thread-safe. None prints or exits. One that fails returns false or NULL and
 * fills in its last argument, which may be NULL. */
#ifndef GPUTIME_HOST_H
#define GPUTIME_HOST_H

#include <gputime/abi/live.h>
#include <gputime/abi/wait.h>
#include <gputime/detail/symbol.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum gputime_status {
  GPUTIME_OK,
  GPUTIME_INVALID,   /* An argument, an image or a page is not what it should be. */
  GPUTIME_NO_DEVICE, /* There is no such driver or device. */
  GPUTIME_NOT_FOUND, /* The module has no such symbol. */
  GPUTIME_BUSY,      /* The device did not answer in time. Nothing has changed; try again. */
  GPUTIME_FAULT,     /* A kernel trapped or made a bad access. */
  GPUTIME_FAILED,    /* Anything else. */
} gputime_status;

typedef struct gputime_error {
  gputime_status status;
  int vendor_code;  /* The CUresult or hsa_status_t of... */
  const char *call; /* ...this call; or 0 and NULL. */
  char message[1024];
} gputime_error;

/* One device's counter, and what has been learnt about it. */
typedef struct gputime_clock gputime_clock;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct gputime_options {
  /* Watch the counter for this long, so that its drift is known from the start. */
  uint64_t calibrate_ns;
  /* Neither check the driver's rate nor measure a missing one. */
  bool trust_reported_hz;
  /* Start no thread. A page then stays as it is until you sync and attach again. */
  bool manual_sync;
} gputime_options;

GPUTIME_STATIC_ASSERT(sizeof(gputime_error) == 1040 && sizeof(gputime_options) == 16,
                      "bindings count on these sizes");

/* One reading of a device's counters. */
typedef struct gputime_reading {
  uint64_t ticks;      /* gputime_fixed_frequency_clock() */
  uint64_t cycles;     /* gputime_processor_clock(), if... */
  uint32_t cycle_bits; /* ...this is its width and not 0. */
} gputime_reading;

/* Reads the counters at some moment during the call. The quicker, the tighter the bound. */
typedef bool gputime_sampler(void *context, gputime_reading *reading);

typedef struct gputime_info {
  uint64_t reported_hz;  /* What the driver said, or 0. */
  uint64_t frequency_hz; /* The rate in effect: the same, unless that was missing or wrong. */
  double measured_hz;    /* Ticks in a second of CLOCK_MONOTONIC; 0 until two syncs show it. */
  double drift_ppm;      /* How fast the counter runs against frequency_hz, as now corrected. */
  double processor_hz;   /* 0 if it was not seen. */
  int64_t offset_ns;     /* The counter, read as nanoseconds since 1970, less CLOCK_REALTIME. */
  uint64_t step_ns;
  uint64_t skew_ns;  /* The most that one SM or chiplet was seen to be ahead of another. */
  uint64_t error_ns; /* The bound just now. */
  uint64_t sync_ns;  /* How long the last sync took. */
  uint32_t read_cycles;
} gputime_info;

/* Each of these checks the counter's rate and syncs. An ordinal opens CUDA's primary context, which
 * is the one that its runtime uses. A null CUcontext is the calling thread's current one. An agent
 * is the `handle` of an hsa_agent_t. Close a clock before its context.
 *
 * A GPU's clock then keeps itself in step from a thread of its own, and so does every page that
 * comes from it. A sampler's does once it is given to gputime_follow().
 *
 * Opening loads a module and closing unloads it. CUDA makes both wait for the context's kernels.
 * Kernels may go on reading the time after that, with a bound that grows. */
struct CUctx_st;
gputime_clock *gputime_open_cuda(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_cuda_context(struct CUctx_st *context, const gputime_options *options,
                                         gputime_error *error);
gputime_clock *gputime_open_hsa(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_hsa_agent(uint64_t agent, const gputime_options *options,
                                      gputime_error *error);
/* The AMD GPU in whose own memory this address lies, for runtimes that number GPUs their own way.
 */
gputime_clock *gputime_open_hsa_owner(const void *address, const gputime_options *options,
                                      gputime_error *error);
gputime_clock *gputime_open_sampler(gputime_sampler *sample, void *context, uint64_t reported_hz,
                                    const gputime_options *options, gputime_error *error);
void gputime_close(gputime_clock *clock);

/* Copies to the device's memory beside its running kernels, and returns once the copy is complete.
 * Each aligned 8 bytes must arrive whole. `context` is the sampler's. */
typedef bool gputime_writer(void *context, void *to, const void *from, size_t size);

/* Makes a sampler's clock keep itself in step: from now until it is closed, a thread of its own
 * calls the sampler and the writer. `live` is the device address of sizeof(gputime_live) bytes,
 * aligned to 16, which must last for as long as kernels read the time. Attach after this. */
bool gputime_follow(gputime_clock *clock, void *live, gputime_writer *write, gputime_error *error);

/* Syncs now, which a clock that keeps itself in step does not need. It takes at most 0.5 ms, or one
 * call of a slower sampler; and up to four times that if the counter has surprised it. */
bool gputime_sync(gputime_clock *clock, gputime_error *error);

/* The current page, to pass to a kernel by value. If the clock does not keep itself in step and the
 * last sync set it back, this first waits that long, so that a kernel launched with the page reads
 * no earlier time than the kernels that ended before the call. */
void gputime_get_page(gputime_clock *clock, gputime_page *page);

/* Fills in `size` bytes: a newer library leaves out what does not fit, and an older one adds zeros.
 * The other structs here never change their sizes. */
void gputime_get_info_sized(gputime_clock *clock, gputime_info *info, size_t size);
#define gputime_get_info(clock, info) gputime_get_info_sized(clock, info, sizeof(gputime_info))

/* Between counter values and CLOCK_MONOTONIC. Both give GPUTIME_UNKNOWN if the rate is unknown. */
uint64_t gputime_ticks_to_host_ns(gputime_clock *clock, uint64_t ticks);
uint64_t gputime_host_ns_to_ticks(gputime_clock *clock, uint64_t host_ns);

/* Attaching ties a module's gputime_device_page to the clock. It is complete when the call returns,
 * and holds up no stream or queue, so the ones that these calls take are not used. Once is enough;
 * with `manual_sync`, attach again after each sync, between the module's kernels. */
struct CUmod_st;
struct CUlib_st;
struct CUstream_st;
bool gputime_attach_cuda_module(gputime_clock *clock, struct CUmod_st *module,
                                struct CUstream_st *stream, gputime_error *error);
bool gputime_attach_cuda_library(gputime_clock *clock, struct CUlib_st *library,
                                 struct CUstream_st *stream, gputime_error *error);
/* Takes symbols of the CUDA runtime. gputime_attach_cuda(), below, supplies the program's own. */
bool gputime_attach_cuda_symbols(gputime_clock *clock, const gputime_symbol *symbols,
                                 struct CUstream_st *stream, gputime_error *error);

/* Takes symbols of HIP's runtime, and a function that makes a device current and returns the one
 * that was. gputime_attach_hip(), below, supplies the program's own. */
bool gputime_attach_hip_symbols(gputime_clock *clock, const gputime_symbol *symbols,
                                int (*exchange_device)(int), gputime_error *error);

/* `executable` is the `handle` of a frozen hsa_executable_t. */
struct hsa_queue_s;
bool gputime_attach_hsa_executable(gputime_clock *clock, uint64_t executable,
                                   struct hsa_queue_s *queue, gputime_error *error);

/* A module's gputime_device_page, in any other runtime. A callback may explain its failure. */
typedef struct gputime_target {
  size_t size; /* The variable's, as the runtime gives it. */
  bool (*read)(void *context, void *to, size_t size, gputime_error *error);
  bool (*write)(void *context, const void *from, size_t size, gputime_error *error);
  void *context;
} gputime_target;

/* Call it between the module's kernels. */
bool gputime_attach(gputime_clock *clock, const gputime_target *target, gputime_error *error);

/* These reach every GPUTIME_WAIT() whose page came from this GPU's clock: see <gputime/wait.h>. */

/* Ends the waits, and any that start before gputime_reset_waits(). Even if it gives GPUTIME_BUSY
 * they end, some 10 ms later. */
bool gputime_cancel_waits(gputime_clock *clock, gputime_error *error);

/* Gives running and later waits this limit in place of their own; or their own again, if it is 0.
 */
bool gputime_limit_waits(gputime_clock *clock, uint64_t limit_ns, gputime_error *error);

/* Copies up to `count` of the first GPUTIME_MOST_TIMEOUTS timeouts, and returns how many it copied.
 * It calls no driver, and so works beside a hung kernel and after a trap. Each takes `size` bytes.
 */
size_t gputime_get_timeouts_sized(gputime_clock *clock, gputime_timeout *timeouts, size_t count,
                                  size_t size);
#define gputime_get_timeouts(clock, timeouts, count) \
  gputime_get_timeouts_sized(clock, timeouts, count, sizeof(gputime_timeout))

/* Takes back a cancel, and forgets the timeouts. Call it while no wait is timing out. */
bool gputime_reset_waits(gputime_clock *clock, gputime_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifdef GPUTIME_CUDA_RUNTIME
/* Attaches to every file of this program, or of this shared library, that includes <gputime.h>. */
static inline bool gputime_attach_cuda(gputime_clock *clock, cudaStream_t stream,
                                       gputime_error *error) {
  return gputime_attach_cuda_symbols(clock, gputime_symbols, stream, error);
}
#endif

#ifdef GPUTIME_HIP_RUNTIME
/* `device` is as in hipSetDevice(). gputime_open_hsa() has the same numbers. */
static inline gputime_clock *gputime_open_hip(int device, const gputime_options *options,
                                              gputime_error *error) {
  return gputime_open_hsa(device, options, error);
}

/* Attaches to every file of this program, or of this shared library, that includes <gputime.h>. */
static inline bool gputime_attach_hip(gputime_clock *clock, hipStream_t, gputime_error *error) {
  return gputime_attach_hip_symbols(clock, gputime_symbols, gputime_exchange_hip_device, error);
}
#endif

#endif
