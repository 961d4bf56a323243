/* Catching memory faults and resets. ROCr reports them on a thread of its own, and aborts the
 * process unless some handler accepts them. */
#include "gpu.h"

/* HSA_AMD_GPU_HW_EXCEPTION_EVENT, which older headers lack. */
#define RESET_EVENT 1

static atomic_int running_kernels; /* On the devices that we opened ourselves. */
static atomic_bool stopped;
static gputime_error cause; /* Written before `stopped` is set. */

/* ROCr calls every handler for every event, and aborts only if none returns success. So decline a
 * fault that cannot be ours, and leave it to whoever else uses the runtime. */
static hsa_status_t on_event(const hsa_amd_event_t *event, void *unused) {
  (void)unused;
  if (!running_kernels || event->event_type > RESET_EVENT) return HSA_STATUS_ERROR;
  if (stopped) return HSA_STATUS_SUCCESS;
  if (event->event_type == HSA_AMD_GPU_MEMORY_FAULT_EVENT)
    fail(&cause, GPUTIME_FAULT,
         "the kernel made a bad memory access in the page at 0x%lx (reason 0x%x)",
         event->memory_fault.virtual_address, event->memory_fault.fault_reason_mask);
  else
    fail(&cause, GPUTIME_FAULT, "the GPU was reset; see dmesg");
  stopped = true;
  return HSA_STATUS_SUCCESS;
}

bool fault_listen(gputime_error *error) {
  return ROCR(hsa_amd_register_system_event_handler, on_event, NULL);
}

void fault_set_running(struct gpu *gpu, bool running) {
  if (!gpu->adopted) running_kernels += running - gpu->running;
  gpu->running = running;
}

bool fault_process_sound(gputime_error *error) {
  if (!stopped) return true;
  if (error) *error = cause;
  return false;
}

bool fault_queue_sound(struct gpu *gpu, gputime_error *error) {
  hsa_status_t status = gpu->queue ? gpu->queue->error : HSA_STATUS_SUCCESS;
  if (!status) return fault_process_sound(error);
  return fail_call(error, GPUTIME_FAULT, "the HSA queue", (int)status, "%s",
                   status == HSA_STATUS_ERROR_EXCEPTION ? "the kernel trapped" : rocr_text(status));
}
