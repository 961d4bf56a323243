/* A wave, and the parts of the GPU that run it. All are for the thread of the wave's queue. */
#ifndef SIM_WAVE_H
#define SIM_WAVE_H

#include "../decode/instruction.h"

enum { COMPUTE_UNITS = 8, LINE_BYTES = 64 };

/* It is written through, and holds a line until that is invalidated or another needs its place. */
struct cache {
  unsigned generation; /* Lines of any other are invalid. */
  struct line {
    u64 address;
    unsigned generation;
    u64 words[LINE_BYTES / 8];
  } lines[1024];
};

struct compute_unit {
  unsigned gpu, index;
  struct cache scalar, vector;
};

/* Instructions are numbered in each channel from 1, in the order in which they were issued. */
struct waits {
  u64 issued[CHANNELS], arrived[CHANNELS];  /* The last that was, and the last that surely has. */
  u64 awaited[CHANNELS][SCALARS + VECTORS]; /* The last that writes to each register. */
};

struct wave {
  enum { RUNNING, AT_BARRIER, ENDED } state;
  u64 pc;
  unsigned lanes; /* 32 or 64. */
  bool scc;
  unsigned indexed; /* As in an instruction, for every move until s_set_gpr_idx_off. */
  struct compute_unit *unit;
  unsigned place; /* Among that unit's waves. */
  char *lds;      /* Its workgroup's. */
  u64 lds_bytes;
  u64 scratch, scratch_bytes; /* Its own part of the queue's scratch memory. */
  u32 polled, polls; /* What its last coherent load gave, and how many in a row have given that. */
  struct waits waits;
  u32 s[SCALARS], v[VECTORS][64];
};

/* The instructions that have been decoded, by their address. */
struct code_cache {
  struct decoded {
    u64 key;
    unsigned generation;
    struct instruction *instruction;
  } entries[1 << 16];
};

/* wave.c. As on hardware, new code is seen only once the runtime has had this raised. */
extern _Atomic unsigned code_generation;
/* Runs until the wave ends, sleeps, polls in vain, reaches a barrier, or has had that many
 * instructions. True if it slept or polled. */
bool wave_run(struct wave *wave, struct code_cache *code, int instructions);
/* Prints the reason and the instruction, and aborts. */
_Noreturn void give_up(const struct instruction *in, const char *reason);
_Noreturn void unsupported(const struct instruction *in);

/* integer.c and float.c: one lane's result of `op`, which is the instruction's own or its atomic
 * one. The sources have been widened by their types. `flag` is SCC, or the lane's carry or
 * comparison; an operation that does not set it leaves it alone. */
u64 integer_alu(const struct instruction *in, enum op op, struct type type, const u64 from[3],
                unsigned lane, bool *flag);
u64 float_alu(const struct instruction *in, enum op op, const u64 from[3], bool *flag);

/* access.c: a load, a store or an atomic. */
void access_memory(struct wave *wave, const struct instruction *in);

static inline enum space flat_space(u64 address) {
  if (address >> 32 == SHARED_BASE >> 32) return LDS;
  return address >> 32 == PRIVATE_BASE >> 32 ? SCRATCH : GLOBAL;
}

/* cache.c. An access stays within an aligned 8 bytes. */
void cache_read(struct cache *cache, u64 address, void *to, unsigned bytes);
void cache_write(struct cache *cache, u64 address, const void *from, unsigned bytes);
void cache_drop_line(struct cache *cache, u64 address);
void cache_invalidate(struct cache *cache);

/* waits.c: call it before each instruction. It gives up on one that uses a result too early. */
void track_waits(struct wave *wave, const struct instruction *in);

/* queue.c. The first two tell the runtime and end the thread. The last faults if it must. */
enum exception { TRAP = 2, ILLEGAL_INSTRUCTION = 4, BAD_DIMENSIONS = 16, BAD_PACKET = 20 };
_Noreturn void queue_fail(enum exception exception);
_Noreturn void queue_fault(u64 address, bool read_only);
void *reach(u64 address, enum access access);

#endif
