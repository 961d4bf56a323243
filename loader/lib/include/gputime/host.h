/* libgputime: keeps a device's page in step with the host's clocks. See docs/embedding.md.
 *
 * Every function is thread-safe. None prints or exits. One that fails returns false or NULL and
 * fills in its last argument, which may be NULL. */
#ifndef GPUTIME_HOST_H
#define GPUTIME_HOST_H

#include <gputime/abi/page.h>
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
} gputime_options;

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
 * Opening loads a module and closing unloads it. CUDA makes both wait for the context's kernels. */
struct CUctx_st;
gputime_clock *gputime_open_cuda(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_cuda_context(struct CUctx_st *context, const gputime_options *options,
                                         gputime_error *error);
gputime_clock *gputime_open_hsa(int ordinal, const gputime_options *options, gputime_error *error);
gputime_clock *gputime_open_hsa_agent(uint64_t agent, const gputime_options *options,
                                      gputime_error *error);
gputime_clock *gputime_open_sampler(gputime_sampler *sample, void *context, uint64_t reported_hz,
                                    const gputime_options *options, gputime_error *error);
void gputime_close(gputime_clock *clock);

/* Syncs again, which resets the error bound and refines the drift. It takes at most 0.5 ms, or one
 * call of a slower sampler. */
bool gputime_sync(gputime_clock *clock, gputime_error *error);

/* The current page. If the last sync set the clock back, this first waits that long, so that a
 * kernel launched with it reads no earlier time than the kernels that ended before the call. */
void gputime_get_page(gputime_clock *clock, gputime_page *page);

void gputime_get_info(gputime_clock *clock, gputime_info *info);

/* Between counter values and CLOCK_MONOTONIC. Both give GPUTIME_UNKNOWN if the rate is unknown. */
uint64_t gputime_ticks_to_host_ns(gputime_clock *clock, uint64_t ticks);
uint64_t gputime_host_ns_to_ticks(gputime_clock *clock, uint64_t host_ns);

/* Attaching writes the current page to a module's gputime_device_page. Do it again after a sync.
 *
 * On CUDA the write takes its turn in `stream`, which must order it against every kernel that reads
 * that page. A null stream orders it against all streams of the context, so no other thread may
 * launch such a kernel, or be capturing a graph, during the call. The host waits for neither. */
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

/* On HSA it takes its turn in `queue`. With a null queue it is done at once, so none of the
 * executable's kernels may be running. `executable` is the `handle` of a frozen hsa_executable_t.
 */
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

#endif
