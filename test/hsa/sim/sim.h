/* A simulated AMD GPU behind a simulated /dev/kfd, in one preloaded library. See docs/amd.md.
 *
 *   driver/   answers for the kernel: memory, events and the creation of queues
 *   gpu/      processes packets, and runs waves in lock step
 *   decode/   turns machine code into what gpu/ runs
 *
 * This file is all that the driver and the GPU know of each other. */
#ifndef SIM_H
#define SIM_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t u32;
typedef uint64_t u64;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LOAD(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
#define STORE(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)

#define PAGE_BYTES 4096ULL
#define SECOND 1000000000ULL

/* Where a flat address means LDS, and where it means scratch memory. Each spans 4 GiB. */
#define SHARED_BASE (1ULL << 48)
#define PRIVATE_BASE (2ULL << 48)

/* driver/chip.c: what every GPU is like. It is filled in when /dev/kfd is opened. */
enum { GFX90A = 0x90a, GFX940 = 0x940, GFX10 = 0x1000, GFX11 = 0x1100, GFX12 = 0x1200 };
extern struct chip {
  const char *name;
  unsigned id;    /* 0x90a for gfx90a, so later families compare greater. */
  unsigned count; /* Of GPUs. The driver numbers them from 1. */
  u64 hz;         /* Of the steady counter. */
  u64 skew_ticks; /* How far the last chiplet is ahead of the first; 0 if there is only one. */
} chip;
void chip_configure(void);
/* A number from the environment. ../simulate lists them. */
double setting(const char *name, double otherwise);
u64 now_ns(void);
/* A counter at that rate. Each GPU's started a day before that of the GPU before it. */
u64 counter(unsigned gpu, u64 hz);

/* driver/memory.c: the host's view of a GPU's address, good to the end of its page. It is NULL if
 * the page is not mapped, or does not allow the access. */
enum access { READ, WRITE, FETCH };
char *translate(u64 address, enum access access);

/* driver/events.c: the GPU's interrupts. A memory fault sets `faulted`, which stops every queue. */
void raise_event(u32 id);
void raise_memory_fault(unsigned gpu, u64 address, bool read_only);
extern _Atomic bool faulted;

/* gpu/queue.c: starts a thread that serves an AQL queue. The addresses are the ioctl's. */
struct queue *queue_start(unsigned gpu, u64 read_pointer, u64 save_area, u64 *doorbell);
void queue_stop(struct queue *queue);

/* decode/decode.c: loads LLVM, which takes too long to leave until a kernel runs. */
void disassembler_open(void);

#endif
