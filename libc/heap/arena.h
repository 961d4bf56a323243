/* An arena hands out blocks from the regions of memory that it has been given. Each block knows its
 * neighbours, so that free ones merge at once. Free blocks are listed by the power of two of their
 * size. Nothing here locks. */
#ifndef GPUTIME_HEAP_ARENA_H
#define GPUTIME_HEAP_ARENA_H

#include <stddef.h>
#include <stdint.h>

struct block {
  uint64_t size_before; /* Of the block just below, or 0 for the first of a region. */
  union {
    struct {
      uint64_t size : 48;  /* With this header. A used block of size 0 ends each region. */
      uint64_t arena : 15; /* The `index` of the arena that owns it. */
      uint64_t is_used : 1;
    };
    uint64_t word;
  };
  struct block *next, *previous; /* Its list's links, if it is free. If not, the user's bytes. */
};

enum { HEADER = offsetof(struct block, next), LISTS = 48 };

struct arena {
  uint32_t lock, index;
  uint64_t filled; /* Bit n says that list n has blocks. */
  struct block *lists[LISTS];
};

static inline struct block *block_at(void *base, uint64_t offset) {
  return (struct block *)((char *)base + offset);
}

static inline struct block *block_after(struct block *block) {
  return block_at(block, block->size);
}

static inline struct block *block_of(void *memory) { return (void *)((char *)memory - HEADER); }

static inline int list_of(uint64_t size) { return 63 - __builtin_clzll(size); }

/* Add a free block to the list for its size, and take it off again. */
static inline void enlist(struct arena *arena, struct block *block) {
  int list = list_of(block->size);
  block->previous = nullptr;
  block->next = arena->lists[list];
  if (block->next) block->next->previous = block;
  arena->lists[list] = block;
  arena->filled |= 1ULL << list;
}

static inline void delist(struct arena *arena, struct block *block) {
  int list = list_of(block->size);
  if (block->next) block->next->previous = block->previous;
  *(block->previous ? &block->previous->next : &arena->lists[list]) = block->next;
  if (!arena->lists[list]) arena->filled &= ~(1ULL << list);
}

static inline void resize(struct block *block, uint64_t size) {
  block->size = size;
  block_after(block)->size_before = size;
}

/* Writes the header of a used block, all but `size_before`. */
static inline struct block *mark(const struct arena *arena, void *at, uint64_t size) {
  struct block *block = at;
  block->word = 0; /* The bit-fields share this, and setting one would read old contents. */
  block->size = size;
  block->arena = arena->index;
  block->is_used = true;
  return block;
}

/* Makes one used block of a region, which must be aligned to HEADER and a multiple of it. */
static inline struct block *arena_adopt(const struct arena *arena, void *region, uint64_t size) {
  struct block *block = mark(arena, region, size - HEADER);
  block->size_before = 0;
  mark(arena, block_after(block), 0)->size_before = block->size;
  return block;
}

/* Cuts a used block in two, and returns the second part. Both are used. */
static inline struct block *split(const struct arena *arena, struct block *block, uint64_t size) {
  struct block *rest = mark(arena, block_at(block, size), block->size - size);
  block_after(rest)->size_before = rest->size;
  resize(block, size);
  return rest;
}

/* Adds the block above to this one, if it is free. */
static inline void absorb_next(struct arena *arena, struct block *block) {
  struct block *next = block_after(block);
  if (next->is_used) return;
  delist(arena, next);
  resize(block, (uint64_t)block->size + next->size);
}

/* Frees a block, and returns the one that it has become part of. */
static inline struct block *arena_give(struct arena *arena, struct block *block) {
  block->is_used = false;
  absorb_next(arena, block);
  struct block *before = block_at(block, -block->size_before);
  if (block->size_before && !before->is_used) {
    delist(arena, before);
    resize(before, (uint64_t)before->size + block->size);
    block = before;
  }
  enlist(arena, block);
  return block;
}

/* Frees the end of a used block, from `size` on, unless that is too little for a block. */
static inline void arena_trim(struct arena *arena, struct block *block, uint64_t size) {
  if (block->size >= size + sizeof *block) arena_give(arena, split(arena, block, size));
}

/* Returns a used block of at least that size, or null. Any block in a later list is large enough,
 * so the list of `size` itself is searched only as a last resort. */
static inline struct block *arena_take(struct arena *arena, uint64_t size) {
  int list = list_of(size);
  struct block *block = arena->lists[list];
  uint64_t later = arena->filled >> list >> 1;
  if (later && (!block || block->size < size))
    block = arena->lists[list + 1 + __builtin_ctzll(later)];
  while (block && block->size < size) block = block->next;
  if (!block) return nullptr;
  delist(arena, block);
  block->is_used = true;
  arena_trim(arena, block, size);
  return block;
}

#endif
