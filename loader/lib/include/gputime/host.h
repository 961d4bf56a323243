/* libgputime: gives device code the host's time. Open a clock on a device, and attach it to each
 * module that reads the time. That fills in the module's page, the struct that turns the device's
 * counter into nanoseconds. A sync compares that counter with the host's clock, to keep the page in
 * step. See docs/embedding.md.
 *
 * Every function is thread-safe, but no other call may be using a clock that is being closed. None
 * prints or exits. One that fails returns false or NULL and fills in `error`, which may be NULL. A
 * `clock` must be an open one. Times are in nanoseconds. */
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

/* Why a call failed. */
typedef struct gputime_error {
  gputime_status status;
  int vendor_code;    /* The vendor's code, such as a CUresult or an hsa_status_t; or 0. */
  const char *call;   /* The name of the vendor's call that failed, or NULL. It is never freed. */
  char message[1024]; /* For a person to read. It ends with a zero. */
} gputime_error;

/* One device's counter, and what has been learnt about it. */
typedef struct gputime_clock gputime_clock;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct gputime_options {
  /* Spend at least this long opening the clock, so that its drift is known from the start. */
  uint64_t calibrate_ns;
  /* Neither check the driver's rate nor measure a missing one. */
  bool trust_reported_hz;
  /* Start no thread. A module's page then stays as it is until you sync and attach again. */
  bool manual_sync;
} gputime_options;

GPUTIME_STATIC_ASSERT(sizeof(gputime_error) == 1040 && sizeof(gputime_options) == 16,
                      "bindings count on these sizes");

/* One reading of a device's counters. */
typedef struct gputime_reading {
  uint64_t ticks;      /* gputime_fixed_frequency_clock() */
  uint64_t cycles;     /* gputime_processor_clock() */
  uint32_t cycle_bits; /* The width of `cycles`, up to 64; or 0 if it was not read. */
} gputime_reading;

/* Reads the counters at some moment during the call, and returns false if it cannot. `reading`
 * starts as zeros. The quicker the call, the tighter the error bound. */
typedef bool gputime_sampler(void *context, gputime_reading *reading);

/* What is known about a counter. */
typedef struct gputime_info {
  uint64_t reported_hz;  /* The counter's rate according to the driver, or 0. */
  uint64_t frequency_hz; /* The same, or the measured rate if that was missing or wrong; or 0. */
  double measured_hz;    /* Ticks in a second of CLOCK_MONOTONIC; 0 until two syncs show it. */
  double drift_ppm;      /* How far measured_hz is above frequency_hz; 0 until it is known. */
  double processor_hz;   /* The cycle counter's rate, or 0 if it could not be measured. */
  int64_t offset_ns;     /* The counter, read as nanoseconds since 1970, less CLOCK_REALTIME. */
  uint64_t step_ns;      /* The counter's smallest advance; GPUTIME_UNKNOWN if the rate is. */
  uint64_t skew_ns;      /* The most that one SM or chiplet was seen to be ahead of another. */
  uint64_t error_ns; /* How far a device's time can be from the host's now, or GPUTIME_UNKNOWN. */
  uint64_t sync_ns;  /* How long the last sync took. */
  uint32_t read_cycles; /* The cycles that one read of the counter takes, or 0. */
} gputime_info;

/* Each of these opens a clock: it checks the counter's rate and syncs. An ordinal opens CUDA's
 * primary context, which is the one that its runtime uses. A null CUcontext is the calling thread's
 * current one. An agent is the `handle` of an hsa_agent_t. Close a clock before its context.
 *
 * A GPU's clock then keeps itself in step from a thread of its own, and so does every page that
 * comes from it. A sampler's does once it is given to gputime_follow().
 *
 * Opening loads a module and closing unloads it. CUDA makes both wait for the context's kernels. */
struct CUctx_st;
gputime_clock *gputime_open_cuda(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_cuda_context(struct CUctx_st *context, const gputime_options *options,
                                         gputime_error *error);
gputime_clock *gputime_open_hsa(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_hsa_agent(uint64_t agent, const gputime_options *options,
                                      gputime_error *error);
/* Opens the AMD GPU whose own memory holds `address`, for runtimes that number GPUs their own
 * way. */
gputime_clock *gputime_open_hsa_owner(const void *address, const gputime_options *options,
                                      gputime_error *error);
/* Opens a clock on any counter that `sample` can read, given `context`. `reported_hz` is the
 * counter's nominal rate, or 0 to have it measured. */
gputime_clock *gputime_open_sampler(gputime_sampler *sample, void *context, uint64_t reported_hz,
                                    const gputime_options *options, gputime_error *error);
/* Stops the clock's thread and frees it; NULL does nothing. Kernels may go on reading the time,
 * with an error bound that grows. For their sake, a GPU's clock leaves about 17 KiB allocated for
 * as long as the context lasts. */
void gputime_close(gputime_clock *clock);

/* Copies to the device's memory beside its running kernels. It returns true once the copy is
 * complete, or false. Each aligned 8 bytes must arrive whole. `context` is the sampler's. */
typedef bool gputime_writer(void *context, void *to, const void *from, size_t size);

/* Makes a sampler's clock keep itself in step: from now until it is closed, a thread of its own
 * calls the sampler and the writer. `live` is the device address of sizeof(gputime_live) bytes,
 * aligned to 16, which must last for as long as kernels read the time. Attach after this. It fails
 * if the clock is not a sampler's, has no rate, or already keeps itself in step. */
bool gputime_follow(gputime_clock *clock, void *live, gputime_writer *write, gputime_error *error);

/* Syncs now, which a clock that keeps itself in step does not need. It takes at most 0.5 ms, or one
 * call of a slower sampler; and up to four times that if the counter has jumped or changed its
 * rate. It gives GPUTIME_BUSY if the GPU does not answer in that time. */
bool gputime_sync(gputime_clock *clock, gputime_error *error);

/* Gives the current page, to pass to a kernel by value. If the clock does not keep itself in step
 * and the last sync set it back, this first waits that long. So a kernel launched with the page
 * reads no earlier time than the kernels that ended before the call. */
void gputime_get_page(gputime_clock *clock, gputime_page *page);

/* Call gputime_get_info(), which passes the size of gputime_info as the caller knows it. A newer
 * library leaves out what does not fit, and an older one adds zeros. The other structs here never
 * change their sizes. */
void gputime_get_info_sized(gputime_clock *clock, gputime_info *info, size_t size);
#define gputime_get_info(clock, info) gputime_get_info_sized(clock, info, sizeof(gputime_info))

/* Convert between counter values and CLOCK_MONOTONIC. Old values go by the syncs on either side of
 * them, so they stay right when the counter's rate wanders. Both give GPUTIME_UNKNOWN if the rate
 * is unknown. */
uint64_t gputime_ticks_to_host_ns(gputime_clock *clock, uint64_t ticks);
uint64_t gputime_host_ns_to_ticks(gputime_clock *clock, uint64_t host_ns);

/* Attaching makes a module's gputime_device_page follow the clock, which must be on the same GPU.
 * It is complete when the call returns and holds up no stream or queue, so `stream` and `queue` are
 * unused and may be NULL. Once is enough; with `manual_sync`, attach again after each sync, between
 * the module's kernels. A CUDA module or library, or an HSA executable, that has no page gives
 * GPUTIME_NOT_FOUND. */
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

/* How to reach a module's gputime_device_page in any other runtime. The callbacks copy all of it
 * from and to the device. One that fails returns false, and may fill in `error`. */
typedef struct gputime_target {
  size_t size; /* The variable's size in bytes, according to the runtime. */
  bool (*read)(void *context, void *to, size_t size, gputime_error *error);
  bool (*write)(void *context, const void *from, size_t size, gputime_error *error);
  void *context; /* For the callbacks. */
} gputime_target;

/* Attaches any kind of clock to such a page. None of the module's kernels may be running. */
bool gputime_attach(gputime_clock *clock, const gputime_target *target, gputime_error *error);

/* These control every GPUTIME_WAIT() whose page came from this clock: see <gputime/wait.h>. The
 * clock must be a GPU's, and not a sampler's. */

/* Ends the running waits, and any that start before gputime_reset_waits(). If this gives
 * GPUTIME_BUSY they still end, some 10 ms later. */
bool gputime_cancel_waits(gputime_clock *clock, gputime_error *error);

/* Gives running and later waits this limit in place of their own; or their own again, if it is 0.
 */
bool gputime_limit_waits(gputime_clock *clock, uint64_t limit_ns, gputime_error *error);

/* Copies up to `count` of the first GPUTIME_MOST_TIMEOUTS timeouts, and returns how many it copied.
 * It calls no driver, and so works beside a hung kernel and after a trap. Call
 * gputime_get_timeouts(), which passes the size of one gputime_timeout. */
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
