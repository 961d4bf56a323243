/* Writes a page to a caller's CUDA modules, in order with their kernels. */
#include <search.h>
#include <stdlib.h>

#include "driver.h"
#include "lib/embed/embedded.h"
#include "lib/now.h"

#define READ_BUDGET_NS (100 * MS)

/* A page that is about to be replaced. */
struct slot {
  CUdeviceptr address;
  size_t size;
};

/* The source of queued copies, which the driver may read at any time until they are done. */
struct parcel {
  gputime_page page;
  CUevent copied;
  struct parcel *next;
};

struct state {
  struct cuda_device *cuda; /* Its stream is for reading. */
  CUfunction hold;
  gputime_page *old; /* Pinned, so that a read into it can be given up on. */
  CUstream fenced;   /* For writes that are ordered against the whole context. */
  CUevent event;
  void *passed; /* A tree of the addresses at which a good page has been seen. */
  struct parcel *parcels;
};

static void keep_key(void *key) { (void)key; }

static bool close_state(void *opaque) {
  struct state *state = opaque;
  gputime_error *error = NULL;
  for (struct parcel *parcel; (parcel = state->parcels); free(parcel)) {
    state->parcels = parcel->next;
    (void)IN_CONTEXT(state->cuda, CUDA(cuEventSynchronize, parcel->copied) &&
                                      CUDA(cuEventDestroy, parcel->copied));
  }
  if (state->old) cuda_backend.free(&state->cuda->device, state->old, true);
  if (state->fenced) (void)IN_CONTEXT(state->cuda, CUDA(cuStreamDestroy, state->fenced));
  if (state->event) (void)IN_CONTEXT(state->cuda, CUDA(cuEventDestroy, state->event));
  tdestroy(state->passed, keep_key);
  free(state);
  return true;
}

static void *open_state(struct device *device, void *module, gputime_error *error) {
  struct state *state = malloc(sizeof *state);
  if (!state) return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  *state = (struct state){(struct cuda_device *)device};
  if ((state->hold = cuda_backend.kernel(device, module, "gputime_probe_hold", error)) &&
      (state->old = cuda_backend.allocate(device, sizeof *state->old, true, error)) &&
      IN_CONTEXT(state->cuda, CUDA(cuStreamCreate, &state->fenced, CU_STREAM_NON_BLOCKING) &&
                                  CUDA(cuEventCreate, &state->event, CU_EVENT_DISABLE_TIMING)))
    return state;
  close_state(state);
  return NULL;
}

static bool find_page(struct holder holder, struct slot *slot, gputime_error *error) {
  void *handle = (void *)holder.handle;
  if (holder.kind == HOLDER_MODULE)
    return CUDA(cuModuleGetGlobal, &slot->address, &slot->size, handle, GPUTIME_PAGE_SYMBOL);
  if (holder.kind == HOLDER_LIBRARY)
    return cuda_driver.cuLibraryGetGlobal
               ? CUDA(cuLibraryGetGlobal, &slot->address, &slot->size, handle, GPUTIME_PAGE_SYMBOL)
               : fail(error, GPUTIME_INVALID, "this NVIDIA driver is too old to have a CUlibrary");
  const gputime_symbol *symbol = handle;
  int code = symbol->find(symbol->symbol, (void **)&slot->address, &slot->size);
  return !code || fail_call(error, GPUTIME_FAILED, "cudaGetSymbolAddress", code,
                            "the CUDA runtime could not find a page");
}

/* The same holder, moved on to its next page; the handle is null after the last. */
static struct holder next_page(struct holder holder) {
  const gputime_symbol *symbol = holder.handle;
  return (struct holder){holder.kind, holder.kind == HOLDER_SYMBOLS ? symbol->next : NULL};
}

static int by_address(const void *a, const void *b) { return (a > b) - (a < b); }

static bool read_page(struct state *state, struct slot slot, gputime_error *error) {
  struct cuda_device *cuda = state->cuda;
  if (!IN_CONTEXT(cuda, CUDA(cuMemcpyDtoHAsync, state->old, slot.address, slot.size, cuda->stream)))
    return false;
  if (cuda_backend.wait(&cuda->device, READ_BUDGET_NS, error)) return true;
  return error && error->status == GPUTIME_BUSY &&
         fail(error, GPUTIME_BUSY,
              "the module's page cannot be read while the context waits for a kernel");
}

/* While a fenced write waits, so would a read. A page that has passed before then passes unread. */
static bool check_pages(struct state *state, struct holder holder, const gputime_page *page,
                        gputime_error *error) {
  bool fenced = IN_CONTEXT(state->cuda, cuda_driver.cuStreamQuery(state->fenced));
  for (struct slot slot = {0}; holder.handle; holder = next_page(holder)) {
    if (!IN_CONTEXT(state->cuda, find_page(holder, &slot, error)) ||
        !check_page_size(slot.size, error))
      return false;
    if (fenced && tfind((void *)slot.address, &state->passed, by_address)) continue;
    tdelete((void *)slot.address, &state->passed, by_address);
    if (!read_page(state, slot, error) || !check_page(state->old, page, error)) return false;
    tsearch((void *)slot.address, &state->passed, by_address);
  }
  return true;
}

static struct parcel *spare_parcel(struct state *state, gputime_error *error) {
  struct parcel *parcel = state->parcels;
  while (parcel && cuda_driver.cuEventQuery(parcel->copied)) parcel = parcel->next;
  if (parcel) return parcel;

  if (!(parcel = malloc(sizeof *parcel))) return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  if (!CUDA(cuEventCreate, &parcel->copied, CU_EVENT_DISABLE_TIMING)) return free(parcel), NULL;
  parcel->next = state->parcels;
  return state->parcels = parcel;
}

static bool write_pages(struct state *state, struct holder holder, const gputime_page *page,
                        CUstream stream, gputime_error *error) {
  struct parcel *parcel = spare_parcel(state, error);
  if (!parcel) return false;
  parcel->page = *page;

  struct slot slot;
  gputime_line *line = &parcel->page.monotonic;
  void *arguments[] = {&slot.address, &line->ns_per_tick.whole, &line->ns_per_tick.fraction,
                       &line->origin_ns, &line->origin_ticks};
  for (; holder.handle; holder = next_page(holder))
    if (!find_page(holder, &slot, error) ||
        !CUDA(cuLaunchKernel, state->hold, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL) ||
        !CUDA(cuMemcpyHtoDAsync, slot.address, &parcel->page, sizeof *page, stream) ||
        !CUDA(cuEventRecord, parcel->copied, stream))
      return false;
  return true;
}

static bool write_in_order(struct state *state, struct holder holder, const gputime_page *page,
                           CUstream stream, gputime_error *error) {
  CUcontext context = state->cuda->context;
  if (!stream && cuda_driver.cuCtxRecordEvent)
    return CUDA(cuCtxRecordEvent, context, state->event) &&
           CUDA(cuStreamWaitEvent, state->fenced, state->event, 0) &&
           write_pages(state, holder, page, state->fenced, error) &&
           CUDA(cuEventRecord, state->event, state->fenced) &&
           CUDA(cuCtxWaitEvent, context, state->event);

  CUstreamCaptureStatus capture;
  return CUDA(cuStreamIsCapturing, stream, &capture) &&
         (capture == CU_STREAM_CAPTURE_STATUS_NONE ||
          fail(error, GPUTIME_INVALID, "a graph would replay a stale page; attach outside it")) &&
         write_pages(state, holder, page, stream, error);
}

static bool attach(void *opaque, gputime_clock *clock, struct holder holder, void *stream,
                   gputime_error *error) {
  struct state *state = opaque;
  gputime_page page;
  gputime_get_page(clock, &page);
  return check_pages(state, holder, &page, error) &&
         IN_CONTEXT(state->cuda, write_in_order(state, holder, &page, stream, error));
}

static struct device *join(int ordinal, gputime_error *error) {
  return cuda_backend.open(ordinal, error);
}

const struct attacher cuda_attacher = {&cuda_backend, true, join, open_state, close_state, attach};
