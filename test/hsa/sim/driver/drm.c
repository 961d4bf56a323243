/* Stands in front of libdrm, for the few functions that ROCr calls. */
#include <unistd.h>

#include <drm/amdgpu.h>
#include <drm/amdgpu_drm.h>

#include "driver.h"

EXPORT int drmOpenRender(int minor) { return dup(render_file); }

EXPORT int drmClose(int file) { return close(file); }

EXPORT int amdgpu_device_initialize(int file, u32 *major, u32 *minor,
                                    amdgpu_device_handle *device) {
  *major = 3;
  *minor = 57;
  *device = (amdgpu_device_handle)&chip;
  return 0;
}

EXPORT int amdgpu_device_deinitialize(amdgpu_device_handle device) { return 0; }

EXPORT int amdgpu_device_get_fd(amdgpu_device_handle device) { return render_file; }

EXPORT const char *amdgpu_get_marketing_name(amdgpu_device_handle device) {
  return "Simulated GPU";
}

/* HIP asks for the limits of images, and ROCr crashes unless it knows the family. */
static u32 family(void) {
  enum { FAMILY_GC_11 = 145, FAMILY_GC_12 = 152 }; /* Newer than Debian 12's header. */
  if (chip.id >= GFX11) return chip.id >= GFX12 ? FAMILY_GC_12 : FAMILY_GC_11;
  return chip.id >= GFX10 ? AMDGPU_FAMILY_NV : AMDGPU_FAMILY_AI;
}

/* HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY comes from here, in whole kilohertz. */
EXPORT int amdgpu_query_gpu_info(amdgpu_device_handle device, struct amdgpu_gpu_info *info) {
  double hz = setting("HSA_SIM_REPORTED_HZ", (double)chip.hz);
  *info = (struct amdgpu_gpu_info){.gpu_counter_freq = (u32)(hz / 1000), .family_id = family()};
  return 0;
}
