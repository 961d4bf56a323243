/* malloc() and its family. The heap is one region from the loader, which the main arena owns (see
 * arena.h). So that a full grid does not queue at one lock, each warp takes its small blocks from
 * one of many lesser arenas. Each of those borrows chunks from the main one, and gives back all but
 * one of those that become empty. */
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "../stdlib/lock.h"
#include "arena.h"

enum { LESSER_ARENAS = 1024, CHUNK = 32 << 10, LARGEST_SMALL_BLOCK = CHUNK / 4 };

GPUTIME_SUPPLIED(__gputime_heap);

static struct arena arenas[1 + LESSER_ARENAS];
static struct arena *const main_arena = arenas;

/* The empty chunk that each lesser arena keeps, or null. Without it, a thread that took and freed
 * one block over and over would go to the main arena every time. The arena's lock guards it. */
static struct block *volatile spares[1 + LESSER_ARENAS];

/* The size of the block that holds `size` bytes. For a huge request it is more than any heap has,
 * and does not overflow. */
static uint64_t block_size(size_t size) {
  if (size > 1ULL << (LISTS - 2)) return 1ULL << (LISTS - 1);
  return HEADER + (size ? (size + HEADER - 1) / HEADER * HEADER : HEADER);
}

/* The loader leaves the heap's size in its first word. */
static struct block *take_from_main(uint64_t size) {
  static bool is_open;
  lock(&main_arena->lock);
  uint64_t *heap = (uint64_t *)__gputime_heap;
  if (!is_open) arena_give(main_arena, arena_adopt(main_arena, heap, *heap));
  is_open = true;
  struct block *block = arena_take(main_arena, size);
  unlock(&main_arena->lock);
  return block;
}

static struct block *take_from_lesser(uint64_t size) {
  uint32_t index = 1 + (uint32_t)(gputime_thread_index() / 32 % LESSER_ARENAS);
  struct arena *arena = &arenas[index];
  lock(&arena->lock);
  arena->index = index;
  struct block *block = arena_take(arena, size), *chunk;
  if (!block && (chunk = spares[index] ?: take_from_main(CHUNK))) {
    spares[index] = nullptr;
    block = arena_adopt(arena, block_at(chunk, HEADER), CHUNK - HEADER);
    arena_trim(arena, block, size);
  }
  unlock(&arena->lock);
  return block;
}

/* Frees a block. If that leaves a second empty chunk, returns it: a block of the main arena. */
static struct block *give_back(struct block *block) {
  struct arena *arena = &arenas[block->arena];
  struct block *surplus = nullptr;
  lock(&arena->lock);
  block = arena_give(arena, block);
  if (arena != main_arena && !block->size_before && !block_after(block)->size) {
    delist(arena, block);
    surplus = spares[arena->index];
    spares[arena->index] = block_of(block);
  }
  unlock(&arena->lock);
  return surplus;
}

/* Gives all spare chunks back to the main arena. Returns false if there were none. */
static bool recall_spares(void) {
  bool found = false;
#pragma nounroll
  for (int i = 1; i <= LESSER_ARENAS; i++) {
    if (!spares[i]) continue;
    lock(&arenas[i].lock);
    struct block *spare = spares[i];
    spares[i] = nullptr;
    unlock(&arenas[i].lock);
    if (spare) give_back(spare);
    found = true;
  }
  return found;
}

[[gnu::noinline]] void *malloc(size_t size) {
  struct block *block = nullptr;
  uint64_t needed = block_size(size);
  IN_TURN {
    if (needed <= LARGEST_SMALL_BLOCK && gputime_thread_count() > 1)
      block = take_from_lesser(needed);
    while (!block && !(block = take_from_main(needed)) && recall_spares()) continue;
  }
  if (block) return block_at(block, HEADER);
  errno = ENOMEM;
  return nullptr;
}

[[gnu::noinline]] void free(void *memory) {
  if (!memory) return;
  struct block *block = block_of(memory);
  if (!block->is_used || block->arena > LESSER_ARENAS) {
    fputs("free(): this memory is not in use\n", stderr);
    abort();
  }
  IN_TURN
  while (block) block = give_back(block);
}

void *calloc(size_t count, size_t size) {
  void *memory = malloc(__builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size);
  return memory ? memset(memory, 0, size) : nullptr;
}

void *realloc(void *memory, size_t size) {
  if (!memory) return malloc(size);
  struct block *block = block_of(memory);
  struct arena *arena = &arenas[block->arena];
  uint64_t needed = block_size(size), had = block->size;
  LOCKED(&arena->lock) {
    absorb_next(arena, block);
    arena_trim(arena, block, block->size >= needed ? needed : had);
  }
  if (block->size >= needed) return memory;
  void *moved = malloc(size);
  if (!moved) return nullptr;
  memcpy(moved, memory, had - HEADER);
  free(memory);
  return moved;
}

/* Takes enough to hold an aligned block wherever it lies, and frees both ends. */
void *aligned_alloc(size_t alignment, size_t size) {
  if (__builtin_popcountll(alignment) != 1) return errno = EINVAL, nullptr;
  if (alignment <= HEADER) return malloc(size);
  char *memory = malloc(block_size(size) + block_size(alignment));
  if (!memory) return nullptr;
  struct block *block = block_of(memory);
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it knows of no header.
  struct arena *arena = &arenas[block->arena];
  char *aligned = __builtin_align_up(memory + sizeof *block, alignment);
  LOCKED(&arena->lock) {
    arena_trim(arena, split(arena, block, (uint64_t)(aligned - memory)), block_size(size));
    arena_give(arena, block);
  }
  return aligned;
}

void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

int posix_memalign(void **memory, size_t alignment, size_t size) {
  if (alignment < sizeof(void *)) return EINVAL;
  void *aligned = aligned_alloc(alignment, size);
  if (!aligned) return errno;
  *memory = aligned;
  return 0;
}
