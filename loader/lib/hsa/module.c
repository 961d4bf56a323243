/* Loading code objects, and finding what is in them. */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

/* The probe kernels: one for each processor, and for each generic target. */
extern const struct embedded_code hsa_probes[];

struct module {
  struct metadata metadata;
  hsa_code_object_reader_t reader; /* It must outlive the executable. */
  hsa_executable_t executable;
};

/* Fails with the reason why a code object did not load. ROCr has three statuses for code that does
 * not suit the GPU, and its versions differ on which is which, so go by the metadata. */
static bool explain(const struct gpu *gpu, const struct metadata *metadata, hsa_status_t status,
                    gputime_error *error) {
  const char *call = "hsa_executable_load_agent_code_object", *own = gpu->device.target;
  if (status != HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS &&
      status != HSA_STATUS_ERROR_INVALID_ISA_NAME && status != HSA_STATUS_ERROR_INVALID_CODE_OBJECT)
    return rocr_check(status, call, error);

  struct text target =
      metadata->target.length ? metadata->target : (struct text){"another GPU", 11};
  const char *modes = memchr(target.at, ':', target.length);
  struct text processor = {target.at, modes ? (int)(modes - target.at) : target.length};
#define REFUSE(format, ...)                            \
  fail_call(error, GPUTIME_INVALID, call, (int)status, \
            format "; rebuild it with `gputime cc --target %s`", __VA_ARGS__, own)
  if (memmem(processor.at, processor.length, "generic", 7))
    return REFUSE("it was built for %.*s, which does not cover %s or needs a newer ROCm",
                  target.length, target.at, own);
  if (!text_is(processor, own))
    return REFUSE("it was built for %.*s, and this GPU is %s", target.length, target.at, own);
  if (status == HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS)
    return REFUSE("it was built for %.*s, and this GPU runs as %s", target.length, target.at,
                  gpu->isa);
  if (metadata->version > 5)
    return REFUSE("it has code object version %d, which needs a newer ROCm", metadata->version);
  return REFUSE("ROCr finds its code object, of version %d, damaged", metadata->version);
}

void gpu_unload(struct device *device, void *handle) {
  (void)device;
  struct module *module = handle;
  if (module->executable.handle) rocr.hsa_executable_destroy(module->executable);
  if (module->reader.handle) rocr.hsa_code_object_reader_destroy(module->reader);
  free(module->metadata.kernels);
  free(module);
}

static bool load_into(struct gpu *gpu, struct module *module, struct code code,
                      gputime_error *error) {
  if (!fault_process_sound(error) || !metadata_read(code, &module->metadata, error) ||
      !ROCR(hsa_code_object_reader_create_from_memory, code.bytes, code.size, &module->reader) ||
      !ROCR(hsa_executable_create_alt, HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT,
            NULL, &module->executable))
    return false;
  hsa_status_t status = rocr.hsa_executable_load_agent_code_object(module->executable, gpu->agent,
                                                                   module->reader, NULL, NULL);
  if (status != HSA_STATUS_SUCCESS) return explain(gpu, &module->metadata, status, error);
  /* Freezing uploads the image, so its variables can be written only after it. */
  return ROCR(hsa_executable_freeze, module->executable, NULL);
}

void *gpu_load(struct device *device, struct code code, gputime_error *error) {
  struct module *module = calloc(1, sizeof *module);
  if (!module) return fail_no_memory(error), NULL;
  if (load_into(gpu_of(device), module, code, error)) return module;
  gpu_unload(device, module);
  return NULL;
}

static struct code code_of(const struct embedded_code *probe) {
  return (struct code){probe->start, probe->end - probe->start};
}

/* A GPU that is newer than our compiler may still take a generic probe. ROCr knows which. */
void *gpu_load_probe(struct device *device, gputime_error *error) {
  for (const struct embedded_code *probe = hsa_probes; probe->target; probe++)
    if (!strcmp(probe->target, device->target)) return gpu_load(device, code_of(probe), error);
  for (const struct embedded_code *probe = hsa_probes; probe->target; probe++) {
    void *module = strstr(probe->target, "generic") ? gpu_load(device, code_of(probe), NULL) : NULL;
    if (module) return module;
  }
  fail(error, GPUTIME_FAILED,
       "gputime has no code for %s; it needs gfx8 or later, and to be built with a clang that "
       "knows the GPU",
       device->target);
  return NULL;
}

static bool find_symbol(struct device *device, hsa_executable_t executable, const char *name,
                        hsa_executable_symbol_t *symbol, gputime_error *error) {
  hsa_status_t status =
      rocr.hsa_executable_get_symbol_by_name(executable, name, &gpu_of(device)->agent, symbol);
  if (status != HSA_STATUS_ERROR_INVALID_SYMBOL_NAME)
    return rocr_check(status, "hsa_executable_get_symbol_by_name", error);
  return fail(error, GPUTIME_NOT_FOUND, "no symbol is named %s", name);
}

#define SYMBOL_INFO(name, to) \
  ROCR(hsa_executable_symbol_get_info, symbol, HSA_EXECUTABLE_SYMBOL_INFO_##name, to)

void *gpu_variable_in(struct device *device, hsa_executable_t executable, const char *name,
                      size_t *size, gputime_error *error) {
  hsa_executable_symbol_t symbol;
  uint64_t address;
  uint32_t bytes;
  if (!find_symbol(device, executable, name, &symbol, error) ||
      !SYMBOL_INFO(VARIABLE_ADDRESS, &address) || !SYMBOL_INFO(VARIABLE_SIZE, &bytes))
    return NULL;
  *size = bytes;
  return (void *)address;
}

void *gpu_variable(struct device *device, void *module, const char *name, size_t *size,
                   gputime_error *error) {
  return gpu_variable_in(device, ((struct module *)module)->executable, name, size, error);
}

static bool find_object(struct device *device, const struct module *module, struct kernel *kernel,
                        gputime_error *error) {
  char *name = strndup(kernel->symbol.at ?: "", kernel->symbol.length);
  if (!name) return fail_no_memory(error);
  hsa_executable_symbol_t symbol;
  bool found = find_symbol(device, module->executable, name, &symbol, error) &&
               SYMBOL_INFO(KERNEL_OBJECT, &kernel->object);
  free(name);
  return found;
}

void *gpu_kernel(struct device *device, void *module, const char *name, gputime_error *error) {
  const struct metadata *metadata = &((struct module *)module)->metadata;
  for (size_t i = 0; i < metadata->count; i++) {
    struct kernel *kernel = &metadata->kernels[i];
    if (text_is(kernel->name, name))
      return kernel->object || find_object(device, module, kernel, error) ? kernel : NULL;
  }
  return fail(error, GPUTIME_NOT_FOUND, "no kernel is named %s", name), NULL;
}
