/* The CPU as a device. An image is a shared object, which dlopen() loads from a file in memory. A
 * fault in it kills the worker, which a fault on a GPU would also leave useless. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lanes.h"
#include "lib/peek.h"
#include "lib/words.h"
#include "sim.h"
#include "util/table.h"

struct cpu_device {
  struct device device;
  struct lanes *lanes;     /* The running kernel's threads, or NULL. */
  struct lane_times times; /* Of the last stamped launch. */
  bool has_shared_memory;  /* The image that was loaded last uses some. */
};

struct module {
  void *library;
  /* Kept open, or the next image would get the same /proc/self/fd path, and dlopen() would take it
   * for this one. */
  int file;
  struct table sizes; /* Of variables, by name. dladdr1() looks through every symbol to find one. */
};

static bool count_devices(int *count, gputime_error *error) {
  (void)error;
  *count = 1;
  return true;
}

static void *reserve(struct device *device, size_t size, gputime_error *error) {
  (void)device;
  void *address;
  if (posix_memalign(&address, 128, size))
    return fail(error, GPUTIME_FAILED, "out of memory"), NULL;
  return address;
}

static void *allocate(struct device *device, size_t size, bool shared, gputime_error *error) {
  (void)shared;
  void *address = reserve(device, size, error);
  return address ? memset(address, 0, size) : NULL;
}

static void free_memory(struct device *device, void *address, bool shared) {
  (void)device, (void)shared;
  free(address);
}

static struct device *open_device(int ordinal, gputime_error *error) {
  (void)ordinal;
  struct cpu_device *cpu = allocate(NULL, sizeof *cpu, true, error);
  if (!cpu) return NULL;
  /* CUDA's limits, so that a shape which runs here runs there. */
  cpu->device = (struct device){&cpu_backend,
                                "host threads",
                                "cpu",
                                sim.reported_hz,
                                {{INT32_MAX, 65535, 65535}, {1024, 1024, 64}},
                                1024};
  return &cpu->device;
}

static struct device *share(struct device *device, gputime_error *error) {
  (void)device;
  return open_device(0, error);
}

static void *allocate_live(struct device *device, size_t size, gputime_error *error) {
  return allocate(device, size, false, error);
}

static void close_device(struct device *device) { free(device); }

static bool copy(struct device *device, void *to, const void *from, size_t size,
                 gputime_error *error) {
  (void)device, (void)error;
  memcpy(to, from, size);
  return true;
}

/* The back end's copy(), which may run while a kernel reads the same words. */
static bool copy_beside(struct device *device, void *to, const void *from, size_t size,
                        gputime_error *error) {
  (void)device, (void)error;
  copy_words(to, from, size);
  return true;
}

static bool clear(struct device *device, void *address, size_t size, gputime_error *error) {
  (void)device, (void)error;
  explicit_bzero(address, size);
  return true;
}

static bool peek(struct device *device, void *to, const void *from, size_t size) {
  (void)device;
  return peek_host(to, from, size);
}

static void unload(struct device *device, void *handle) {
  (void)device;
  struct module *module = handle;
  if (module->library) dlclose(module->library);
  close(module->file);
  table_free(&module->sizes);
  free(module);
}

static void *load(struct device *device, struct code code, gputime_error *error) {
  struct module *module = allocate(device, sizeof *module, true, error);
  if (!module) return NULL;
  char path[32];
  module->file = memfd_create("gputime image", MFD_CLOEXEC);
  snprintf(path, sizeof path, "/proc/self/fd/%d", module->file);
  if (module->file < 0 || write(module->file, code.bytes, code.size) != (ssize_t)code.size)
    fail(error, GPUTIME_FAILED, "cannot copy the image: %s", strerror(errno));
  else if (!(module->library = dlopen(path, RTLD_NOW)))
    fail(error, GPUTIME_INVALID, "%s", dlerror());
  if (!module->library) return unload(device, module), NULL;

  ((struct cpu_device *)device)->has_shared_memory =
      dlsym(module->library, GPUTIME_SHARED_MEMORY_SYMBOL);
  gputime_machine *machine = dlsym(module->library, GPUTIME_MACHINE_SYMBOL);
  if (!machine) return module;
  *machine = (gputime_machine){
      .ticks = sim_ticks, .cycles = sim_cycles, .cycle_bits = (uint32_t)sim.cycle_bits};
  lanes_equip(machine);
  return module;
}

static void *find_kernel(struct device *device, void *module, const char *name,
                         gputime_error *error) {
  (void)device;
  void *address = dlsym(((struct module *)module)->library, name);
  if (!address) fail(error, GPUTIME_NOT_FOUND, "no symbol is named %s", name);
  return address;
}

static void *find_variable(struct device *device, void *module, const char *name, size_t *size,
                           gputime_error *error) {
  void *address = find_kernel(device, module, name, error);
  size_t *known = ENTRY(size_t, ((struct module *)module)->sizes, name, "");
  Dl_info info;
  const ElfW(Sym) *symbol = NULL;
  if (!*known && address && dladdr1(address, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol)
    *known = symbol->st_size;
  *size = *known;
  return address;
}

static bool launch_kernel(struct device *device, const struct launch *launch,
                          gputime_error *error) {
  struct cpu_device *cpu = (struct cpu_device *)device;
  return (cpu->lanes = lanes_start(launch, cpu->has_shared_memory, error));
}

static bool wait_for_kernel(struct device *device, uint64_t timeout_ns, gputime_error *error) {
  struct cpu_device *cpu = (struct cpu_device *)device;
  if (cpu->lanes && !lanes_wait(cpu->lanes, timeout_ns, &cpu->times, error)) return false;
  cpu->lanes = NULL;
  return true;
}

static bool kernel_times(struct device *device, uint64_t *start_ns, uint64_t *end_ns,
                         gputime_error *error) {
  (void)error;
  *start_ns = ((struct cpu_device *)device)->times.start_ns;
  *end_ns = ((struct cpu_device *)device)->times.end_ns;
  return true;
}

static bool sample(void *device, gputime_reading *reading) {
  (void)device;
  *reading = (gputime_reading){sim_ticks(), sim_cycles(), (uint32_t)sim.cycle_bits};
  return true;
}

const struct backend cpu_backend = {
    .name = "cpu",
    .count = count_devices,
    .open = open_device,
    .share = share,
    .close = close_device,
    .allocate = allocate,
    .allocate_live = allocate_live,
    .reserve = reserve,
    .free = free_memory,
    .write = copy,
    .read = copy,
    .copy = copy_beside,
    .clear = clear,
    .peek = peek,
    .load = load,
    .unload = unload,
    .variable = find_variable,
    .kernel = find_kernel,
    .launch = launch_kernel,
    .wait = wait_for_kernel,
    .times = kernel_times,
    .sample = sample,
};
