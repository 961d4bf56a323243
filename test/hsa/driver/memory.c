/* Allocations, and ranges of the caller's memory that ROCr has pinned. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "driver.h"
#include "util/util.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *blocks; /* Newest first. */
static int openings;

static struct block **link_to(const void *address) {
  struct block **link = &blocks;
  while (*link && (uintptr_t)address - (uintptr_t)(*link)->address >= (*link)->size)
    link = &(*link)->next;
  return link;
}

struct block block_at(const void *address) {
  pthread_mutex_lock(&lock);
  struct block *block = *link_to(address), copy = block ? *block : (struct block){0};
  pthread_mutex_unlock(&lock);
  return copy;
}

static void protect(const struct block *block) {
  if (block->type == HSA_POINTER_ALLOCATED && !block->flags.ui32.HostAccess)
    mprotect(block->address, block->size,
             openings && block->mapped ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static void count_opening(int change) {
  pthread_mutex_lock(&lock);
  openings += change;
  for (struct block *block = blocks; block; block = block->next)
    if (block->mapped) protect(block);
  pthread_mutex_unlock(&lock);
}

void memory_open(void) { count_opening(1); }

void memory_close(void) { count_opening(-1); }

static HSAKMT_STATUS add(struct block value) {
  struct block *block = need(malloc(sizeof *block));
  pthread_mutex_lock(&lock);
  *block = value;
  block->next = blocks;
  blocks = block;
  hsa_sim_witness.blocks++;
  pthread_mutex_unlock(&lock);
  return OK;
}

static HSAKMT_STATUS drop(void *address) {
  pthread_mutex_lock(&lock);
  struct block **link = link_to(address), *block = *link;
  if (block) *link = block->next;
  pthread_mutex_unlock(&lock);
  if (!block) return HSAKMT_STATUS_MEMORY_NOT_REGISTERED;
  twin_forget(block->address);
  if (block->type == HSA_POINTER_ALLOCATED) munmap(block->address, block->size);
  free(block);
  hsa_sim_witness.blocks--;
  return OK;
}

static HSAKMT_STATUS set_mapped(void *address, bool mapped, HSAuint64 *gpu_address) {
  pthread_mutex_lock(&lock);
  struct block *block = *link_to(address);
  if (block) {
    block->mapped = mapped;
    protect(block);
  }
  pthread_mutex_unlock(&lock);
  if (gpu_address) *gpu_address = (uintptr_t)address;
  return block ? OK : HSAKMT_STATUS_MEMORY_NOT_REGISTERED;
}

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 size, HsaMemFlags flags, void **address) {
  void *mapping = mmap(NULL, size, flags.ui32.HostAccess ? PROT_READ | PROT_WRITE : PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return HSAKMT_STATUS_NO_MEMORY;
  *address = mapping;
  return add((struct block){.address = mapping,
                            .size = size,
                            .type = HSA_POINTER_ALLOCATED,
                            .node = node,
                            .flags = flags});
}

HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void *address, HSAuint64 size, HsaMemFlags flags) {
  return add((struct block){
      .address = address, .size = size, .type = HSA_POINTER_REGISTERED_USER, .flags = flags});
}

HSAKMT_STATUS hsaKmtFreeMemory(void *address, HSAuint64 size) { return drop(address); }

HSAKMT_STATUS hsaKmtDeregisterMemory(void *address) { return drop(address); }

HSAKMT_STATUS hsaKmtUnmapMemoryToGPU(void *address) { return set_mapped(address, false, NULL); }

HSAKMT_STATUS hsaKmtMapMemoryToGPU(void *address, HSAuint64 size, HSAuint64 *gpu_address) {
  return set_mapped(address, true, gpu_address);
}

HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void *address, HSAuint64 size, HSAuint64 *gpu_address,
                                        HsaMemMapFlags flags, HSAuint64 count, HSAuint32 *nodes) {
  return set_mapped(address, true, gpu_address);
}

/* ROCr reads the answer even after a failure. */
HSAKMT_STATUS hsaKmtQueryPointerInfo(const void *address, HsaPointerInfo *info) {
  static const HSAuint32 GPU = GPU_NODE;
  struct block block = block_at(address);
  *info = (HsaPointerInfo){.Type = block.type,
                           .Node = block.node,
                           .MemFlags = block.flags,
                           .CPUAddress = block.address,
                           .GPUAddress = (uintptr_t)block.address,
                           .SizeInBytes = block.size,
                           .NMappedNodes = block.mapped,
                           .MappedNodes = &GPU};
  return block.size ? OK : HSAKMT_STATUS_ERROR;
}
