/* What an image and its loader agree on, besides the page. */
#ifndef GPUTIME_ABI_H
#define GPUTIME_ABI_H

#include <gputime/detail/base.h>

/* Kernels take up to six integers or pointers. A program has the same three as for llvm-gpu-loader:
 *   _begin(argc, argv, envp)  _start(argc, argv, envp, int *status)  _end(status)
 * `status` is in device memory, which the host cannot read while threads still run, as they may
 * after one has called exit(). So our _start takes a fifth argument: this many words of host
 * memory, in which it sets word N to 1 for bit N of the status. */
#define GPUTIME_STATUS_BITS 32

/* A uint32_t that _begin sets to 1 as its last act, and _end to 2. By it the loader notices a
 * constructor or a destructor that has ended its thread. Older images lack it. */
#define GPUTIME_STAGE_SYMBOL "__gputime_stages_done"

/* The blocks in a grid and the threads in a block, along x, y and z. Each is at least 1. */
typedef struct gputime_shape {
  uint32_t blocks[3], threads[3];
} gputime_shape;

/* Where a thread is in its launch. */
typedef struct gputime_position {
  uint32_t block[3], thread[3]; /* CUDA's blockIdx and threadIdx. */
  gputime_shape shape;
} gputime_position;

/* The number of blocks or threads along all three axes together. */
GPUTIME_PORTABLE uint64_t gputime_volume(const uint32_t size[3]) {
  return (uint64_t)size[0] * size[1] * size[2];
}

/* Defines a pointer that the loader fills in before any kernel runs, if the image kept it. */
#define GPUTIME_SUPPLIED(name) GPUTIME_CONSTANT uintptr_t name = 0
#define GPUTIME_ERRNO_SYMBOL "__gputime_errno" /* One int for each thread. */

/* The address of a struct gputime_zone; and that of GPUTIME_RESULTS_SIZE bytes for each thread, in
 * which gmtime(), asctime() and the like return their results. */
#define GPUTIME_ZONE_SYMBOL "__gputime_zone"
#define GPUTIME_RESULTS_SYMBOL "__gputime_results"
#define GPUTIME_RESULTS_SIZE 128

/* The address of the heap. Its first word is its size in bytes, which is a multiple of 16. */
#define GPUTIME_HEAP_SYMBOL "__gputime_heap"

/* `gputime cc` adds one of these to a GPU image whose stack has no bound. */
#define GPUTIME_STACK_SYMBOL "__gputime_stack"
typedef struct gputime_stack {
  uint64_t overflowed; /* The address of a word on the host, which a thread sets before it traps. */
  uint64_t size;       /* The bytes that each thread may use. */
  /* Set by the image: the extra bytes that a thread may touch before a check stops it. */
  uint64_t margin;
} gputime_stack;

/* The mailbox is an array of slots in host memory. A thread that needs the host writes a message,
 * called a letter, to a slot and waits for the answer. A letter longer than a slot goes in parts.
 * The variable's name carries a version, so that an object file compiled for another is noticed. */
#define GPUTIME_MAILBOX_SYMBOL "__gputime_mailbox_v2"
#define GPUTIME_SLOTS 32
#define GPUTIME_SLOT_WORDS 511

typedef struct gputime_slot {
  /* To send, the device sets the low half to the number of words, plus GPUTIME_MORE if another part
   * follows. To answer, the host clears the low half and puts an int32_t in the high half. */
  uint64_t state;
  uint64_t words[GPUTIME_SLOT_WORDS]; /* The letter; or after GPUTIME_FETCH, the host's bytes. */
} gputime_slot;

#define GPUTIME_MORE 0x80000000U

/* A letter starts with two words: its subject and the sender's gputime_thread_index(). What follows
 * is listed beside each subject. A text is a word for its length, then its bytes and a zero, padded
 * to whole words. A stream is a gputime_stream. */
enum gputime_subject {
  GPUTIME_WRITE, /* stream, text, and 1 to add a newline */
  GPUTIME_PRINT, /* stream, format, arguments: answers the length, or -1 */
  /* offset: copies to the slot from the bytes that the last letter left, as a PRINT to
   * GPUTIME_STRING does */
  GPUTIME_FETCH,
  GPUTIME_FLUSH,   /* stream, or 0 for both */
  GPUTIME_EXIT,    /* status, and 1 once the exit handlers have run */
  GPUTIME_ABORT,   /* as for GPUTIME_EXIT */
  GPUTIME_FAILURE, /* see <gputime/abi/failure.h> */
  GPUTIME_RESULT,  /* a gputime_test_record: answers 1 to go on to the next test in the kernel */
  /* The next three leave bytes for GPUTIME_FETCH. */
  GPUTIME_SCAN, /* stream, sizeof(long double), format, text: answers as scanf does, and leaves
                   a word of size and that many bytes for each pointer, then a zero word */
  GPUTIME_PARSE_REAL, /* 1 to round to a float, text: leaves a gputime_parsed_real */
  GPUTIME_LOAD_ZONE,  /* 1 if TZ is set, its value: leaves a gputime_zone, and answers its size */
  GPUTIME_PRINT_PART, /* 1 if it is the last, then the next words of a GPUTIME_PRINT */
};

/* The outcome of the host's strtod() or strtof(). */
typedef struct gputime_parsed_real {
  double value;
  uint32_t length;          /* How many bytes of the text it used. */
  uint32_t is_out_of_range; /* 1 if strtod set ERANGE. */
} gputime_parsed_real;

/* Converts between a double and the bits as which it is sent. */
typedef union gputime_pun {
  double real;
  uint64_t bits;
} gputime_pun;

/* A FILE pointer is one of these numbers. GPUTIME_STRING is the buffer of sprintf() or sscanf(). */
enum gputime_stream { GPUTIME_STRING, GPUTIME_STDOUT, GPUTIME_STDERR, GPUTIME_STDIN };

#endif
