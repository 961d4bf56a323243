/* No amdgcn code runs here. A dispatch runs the kernel's twin, the CPU build of the same source, on
 * the arguments and the exported variables that are in the GPU's memory. The twin of
 * FOLDER/gfx90a/NAME is FOLDER/cpu/NAME, where FOLDER is the build's images/ or the current one. */
#include <elf.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"
#include "lib/hsa/metadata.h"
#include "lib/now.h"
#include "util/util.h"

struct twin {
  char *image;
  void *module;
  struct metadata metadata;
  const Elf64_Sym *symbols;
  const char *names;
  uint32_t count;
  bool stuck; /* Its threads never ended. */
  struct twin *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct twin *twins;

static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP};
static _Atomic int caught_signal;
static void *_Atomic caught_address;

static const Elf64_Phdr *segments_of(const char *elf, int *count) {
  const Elf64_Ehdr *header = (const void *)elf;
  *count = header->e_phnum;
  return (const void *)(elf + header->e_phoff);
}

static void find_symbols(struct twin *twin) {
  int count;
  for (const Elf64_Phdr *segment = segments_of(twin->image, &count); count--; segment++) {
    if (segment->p_type != PT_DYNAMIC) continue;
    for (const Elf64_Dyn *entry = (const void *)(twin->image + segment->p_vaddr); entry->d_tag;
         entry++) {
      const void *table = twin->image + entry->d_un.d_ptr;
      if (entry->d_tag == DT_SYMTAB) twin->symbols = table;
      if (entry->d_tag == DT_STRTAB) twin->names = table;
      if (entry->d_tag == DT_HASH) twin->count = ((const uint32_t *)table)[1];
    }
  }
}

static bool was_loaded_from(const char *image, const char *path) {
  size_t size;
  char *file = read_file(path, &size);
  int count;
  bool same = true;
  for (const Elf64_Phdr *segment = segments_of(image, &count); same && count--; segment++)
    if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
      same = segment->p_offset + segment->p_filesz <= size &&
             !memcmp(image + segment->p_vaddr, file + segment->p_offset, segment->p_filesz);
  free(file);
  return same;
}

static char *twin_path(const char *image, const char *kernel) {
  if (after(kernel, "gputime_probe")) return text("%s", PROBE_TWIN);
  glob_t files = {0};
  glob("./gfx*/*", 0, NULL, &files);
  char *built = text("%s/images/gfx*/*", getenv("GPUTIME_PREFIX") ?: ".");
  glob(built, GLOB_APPEND, NULL, &files);
  free(built);
  char *path = NULL;
  for (size_t i = 0; !path && i < files.gl_pathc; i++) {
    const char *file = files.gl_pathv[i], *name = strrchr(file, '/');
    if (was_loaded_from(image, file)) path = text("%.*s/../cpu%s", (int)(name - file), file, name);
  }
  globfree(&files);
  if (!path) die("the simulated GPU has no CPU build of the image with %s", kernel);
  return path;
}

static const struct kernel *kernel_at(const struct twin *twin, uint64_t object) {
  for (uint32_t i = 1; i < twin->count; i++) {
    if ((uintptr_t)twin->image + twin->symbols[i].st_value != object) continue;
    for (size_t k = 0; k < twin->metadata.count; k++)
      if (text_is(twin->metadata.kernels[k].symbol, twin->names + twin->symbols[i].st_name))
        return &twin->metadata.kernels[k];
  }
  queue_fail(BAD_CODE);
}

static struct twin **link_to(const char *image) {
  struct twin **link = &twins;
  while (*link && (*link)->image != image) link = &(*link)->next;
  return link;
}

static struct twin *twin_of(char *image) {
  pthread_mutex_lock(&lock);
  struct twin **link = link_to(image);
  if (!*link) {
    *link = need(calloc(1, sizeof **link));
    (*link)->image = image;
    find_symbols(*link);
    if (!metadata_read((struct code){image, block_at(image).size}, &(*link)->metadata, NULL))
      abort();
  }
  struct twin *twin = *link;
  pthread_mutex_unlock(&lock);
  return twin;
}

void twin_forget(const char *image) {
  pthread_mutex_lock(&lock);
  struct twin **link = link_to(image), *twin = *link;
  if (twin) *link = twin->next;
  pthread_mutex_unlock(&lock);
  if (!twin) return;
  if (twin->module && !twin->stuck) cpu_backend.unload(NULL, twin->module);
  free(twin->metadata.kernels);
  free(twin);
}

static void load(struct twin *twin, const char *kernel) {
  char *path = twin_path(twin->image, kernel);
  struct code code;
  gputime_error error;
  code.bytes = read_file(path, &code.size);
  if (!(twin->module = cpu_backend.load(NULL, code, &error))) die("%s: %s", path, error.message);
  free((void *)code.bytes);
  free(path);
}

/* A twin could touch any of the host's memory, so check what it is pointed at. */
static void check_pointer(const void *word) {
  void *address;
  memcpy((void *)&address, word, sizeof address);
  if (block_at(address).size) reach(address, 1);
}

static void copy_variables(const struct twin *twin, bool to_twin) {
  for (const Elf64_Sym *symbol = twin->symbols + 1; symbol < twin->symbols + twin->count;
       symbol++) {
    if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT) continue;
    size_t size;
    char *on_gpu = twin->image + symbol->st_value;
    char *on_cpu =
        cpu_backend.variable(NULL, twin->module, twin->names + symbol->st_name, &size, NULL);
    if (!on_cpu || size != symbol->st_size || !memcmp(on_cpu, on_gpu, size)) continue;
    if (to_twin && size == sizeof(void *)) check_pointer(on_gpu);
    memcpy(to_twin ? on_cpu : on_gpu, to_twin ? on_gpu : on_cpu, size);
  }
}

static struct launch launch_of(const hsa_kernel_dispatch_packet_t *packet,
                               const struct kernel *kernel) {
  struct launch launch = {0};
  const uint16_t threads[3] = {packet->workgroup_size_x, packet->workgroup_size_y,
                               packet->workgroup_size_z};
  const uint32_t grid[3] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
  for (int axis = 0; axis < 3; axis++) {
    if (!threads[axis] || !grid[axis] || grid[axis] % threads[axis]) queue_fail(BAD_DIMENSIONS);
    launch.shape.threads[axis] = threads[axis];
    launch.shape.blocks[axis] = grid[axis] / threads[axis];
  }
  uint32_t size = ((const uint32_t *)packet->kernel_object)[2]; /* From the kernel's descriptor. */
  if (size > sizeof hsa_sim_witness.kernargs || (uintptr_t)packet->kernarg_address % 16)
    queue_fail(BAD_PACKET);
  hsa_sim_witness.packet = *packet;
  memset(hsa_sim_witness.kernargs, 0, sizeof hsa_sim_witness.kernargs);
  if (size) memcpy(hsa_sim_witness.kernargs, reach(packet->kernarg_address, size), size);
  for (int i = 0; i < KERNEL_ARGUMENTS; i++) {
    memcpy(&launch.arguments[i], hsa_sim_witness.kernargs + kernel->kernargs[i].offset,
           kernel->kernargs[i].size);
    check_pointer(&launch.arguments[i]);
  }
  return launch;
}

/* A lane halts where it went wrong, as a wave does. A crash of the host program stays a crash. */
static void halt_lane(int number, siginfo_t *info, void *context) {
  if (gettid() == getpid()) {
    signal(number, SIG_DFL);
    return;
  }
  caught_address = info->si_addr;
  caught_signal = number;
  for (;;) pause();
}

static void run(const struct launch *launch) {
  for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
    sigaction(SIGNALS[i], &(struct sigaction){.sa_sigaction = halt_lane, .sa_flags = SA_SIGINFO},
              NULL);
  caught_signal = 0;
  gputime_error error;
  struct device *cpu = cpu_backend.open(0, &error);
  if (!cpu || !cpu_backend.launch(cpu, launch, &error)) die("%s", error.message);
  while (!cpu_backend.wait(cpu, MS, NULL)) {
    if (caught_signal == SIGILL || caught_signal == SIGTRAP) queue_fail(TRAP);
    if (caught_signal) queue_fault(caught_address);
    queue_end_if_stopped();
  }
  cpu_backend.close(cpu);
}

void twin_run(const hsa_kernel_dispatch_packet_t *packet, char *image) {
  struct twin *twin = twin_of(image);
  const struct kernel *kernel = kernel_at(twin, packet->kernel_object);
  struct launch launch = launch_of(packet, kernel);
  char *name = text("%.*s", kernel->name.length, kernel->name.at);
  if (!twin->module) load(twin, name);
  launch.kernel = cpu_backend.kernel(NULL, twin->module, name, NULL);
  free(name);
  if (!launch.kernel) queue_fail(BAD_CODE);
  copy_variables(twin, true);
  twin->stuck = true;
  run(&launch);
  twin->stuck = false;
  copy_variables(twin, false);
}
