/* Allocations, and the page table. All the GPUs share one. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

#define FLAG(name) KFD_IOC_ALLOC_MEM_FLAGS_##name
#define DOORBELL_BYTES (QUEUES * sizeof *doorbells)

int kfd_file = -1, render_file = -1;
u64 *doorbells;

static struct block {
  struct block *next;
  u64 address, size;
  u32 flags;
  u64 offset;   /* In render_file, or 0 if the memory lies elsewhere. */
  char *memory; /* The GPU's view. The runtime's view of device memory allows no access. */
  u32 mapped;   /* A bit for each GPU. */
} *blocks;

static u64 render_end = PAGE_BYTES;
static _Atomic unsigned generation = 1; /* Of the page table. */

static int memory_file(const char *name, u64 size) {
  int file = memfd_create(name, MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, (off_t)size)) abort();
  return file;
}

static void *view(int file, u64 offset, u64 size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
}

void memory_open(void) {
  render_file = memory_file("render", 1ULL << 46);
  kfd_file = memory_file("kfd", DOORBELL_BYTES + PAGE_BYTES);
  doorbells = view(kfd_file, 0, DOORBELL_BYTES + PAGE_BYTES);
}

int memory_allocate(struct kfd_ioctl_alloc_memory_of_gpu_args *args) {
  struct block *block = malloc(sizeof *block);
  if (!block) return ENOMEM;
  *block = (struct block){blocks, args->va_addr, args->size, args->flags};
  if (args->flags & FLAG(USERPTR)) {
    block->memory = (char *)args->mmap_offset;
  } else if (args->flags & (FLAG(DOORBELL) | FLAG(MMIO_REMAP))) {
    args->mmap_offset = args->flags & FLAG(DOORBELL) ? 0 : DOORBELL_BYTES;
    block->memory = (char *)doorbells + args->mmap_offset;
  } else {
    args->mmap_offset = block->offset = render_end;
    render_end += (args->size + PAGE_BYTES - 1) & -PAGE_BYTES;
    block->memory = view(render_file, block->offset, args->size);
  }
  args->handle = (u64)(blocks = block);
  return 0;
}

int memory_free(u64 handle) {
  struct block **link = &blocks, *block;
  while ((block = *link) && (u64)block != handle) link = &block->next;
  if (!block) return EINVAL;
  *link = block->next;
  generation++;
  if (block->offset) {
    munmap(block->memory, block->size);
    fallocate(render_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)block->offset,
              (off_t)block->size);
  }
  free(block);
  return 0;
}

int memory_map(struct kfd_ioctl_map_memory_to_gpu_args *args, bool mapped) {
  struct block *block = (struct block *)args->handle;
  for (args->n_success = 0; args->n_success < args->n_devices; args->n_success++) {
    u32 bit = 1U << ((const u32 *)args->device_ids_array_ptr)[args->n_success];
    block->mapped = mapped ? block->mapped | bit : block->mapped & ~bit;
  }
  generation++;
  return 0;
}

struct translation {
  u64 page;
  char *memory;
  u32 flags, generation;
};

static bool look_up(u64 page, struct translation *found) {
  pthread_mutex_lock(&driver_lock);
  struct block *block = blocks;
  while (block && !(block->mapped && page - block->address < block->size)) block = block->next;
  if (block)
    *found = (struct translation){page, block->memory + (page - block->address), block->flags,
                                  generation};
  pthread_mutex_unlock(&driver_lock);
  return block;
}

char *translate(u64 address, enum access access) {
  static const u32 NEEDS[] = {[WRITE] = FLAG(WRITABLE), [FETCH] = FLAG(EXECUTABLE)};
  static _Thread_local struct translation recent[256];
  u64 page = address & -PAGE_BYTES;
  struct translation *known = &recent[page / PAGE_BYTES % COUNT_OF(recent)];
  if ((known->page != page || known->generation != generation) && !look_up(page, known))
    return NULL;
  return NEEDS[access] & ~known->flags ? NULL : known->memory + address % PAGE_BYTES;
}
