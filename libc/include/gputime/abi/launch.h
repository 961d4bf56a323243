/* What an image and its loader agree on, besides the page. */
#ifndef GPUTIME_ABI_H
#define GPUTIME_ABI_H

#include <gputime/detail/base.h>

/* Kernels take up to six integers or pointers. A program has llvm-gpu-loader's three:
 *   _begin(argc, argv, envp)  _start(argc, argv, envp, int *status)  _end(status)
 * The host cannot read `status` while threads still run, as it must after exit(). So our _start
 * takes a fifth argument: host memory, in which it sets word N to 1 for bit N of the status. */
#define GPUTIME_STATUS_BITS 32

typedef struct gputime_shape {
  uint32_t blocks[3], threads[3];
} gputime_shape;

typedef struct gputime_position {
  uint32_t block[3], thread[3];
  gputime_shape shape;
} gputime_position;

GPUTIME_PORTABLE uint64_t gputime_volume(const uint32_t size[3]) {
  return (uint64_t)size[0] * size[1] * size[2];
}

/* Defines a pointer that the loader fills in before any kernel runs, if the image kept it. */
#define GPUTIME_SUPPLIED(name) GPUTIME_CONSTANT uintptr_t name = 0
#define GPUTIME_ERRNO_SYMBOL "__gputime_errno" /* One int for each thread. */

/* A struct gputime_zone, and room in each thread for what gmtime and its kin return. */
#define GPUTIME_ZONE_SYMBOL "__gputime_zone"
#define GPUTIME_RESULTS_SYMBOL "__gputime_results"
#define GPUTIME_RESULTS_SIZE 128

/* The heap: a region whose first word is its size, which is a multiple of 16. */
#define GPUTIME_HEAP_SYMBOL "__gputime_heap"

/* `gputime cc` adds one of these to a GPU image whose stack has no bound. */
#define GPUTIME_STACK_SYMBOL "__gputime_stack"
typedef struct gputime_stack {
  uint64_t overflowed; /* The address of a word on the host, which a thread sets before it traps. */
  uint64_t size;       /* The bytes that each thread may use. */
  uint64_t margin; /* From the image: how many more it must have for the checks to be in time. */
} gputime_stack;

/* The mailbox is host memory through which a thread sends a letter, a run of words, and waits for
 * the answer. A long letter goes in parts. Its name carries a version, so that an object file
 * that was compiled for another is noticed. */
#define GPUTIME_MAILBOX_SYMBOL "__gputime_mailbox_v2"
#define GPUTIME_SLOTS 32
#define GPUTIME_SLOT_WORDS 511

typedef struct gputime_slot {
  /* The device sets the low half to the number of words, with GPUTIME_MORE if a part follows. The
   * host clears it, and puts its answer in the high half. */
  uint64_t state;
  uint64_t words[GPUTIME_SLOT_WORDS];
} gputime_slot;

#define GPUTIME_MORE 0x80000000U

/* A letter starts with its subject and the sender's gputime_thread_index(). A text is its length,
 * then its bytes and a zero, eight to a word. */
enum gputime_subject {
  GPUTIME_WRITE,   /* stream, text, and 1 to add a newline */
  GPUTIME_PRINT,   /* stream, format, arguments: answers the length, or -1 */
  GPUTIME_FETCH,   /* offset: copies to the slot from what was last printed to GPUTIME_STRING */
  GPUTIME_FLUSH,   /* stream, or 0 for both */
  GPUTIME_EXIT,    /* status, and 1 once the exit handlers have run */
  GPUTIME_ABORT,   /* the same */
  GPUTIME_FAILURE, /* see <gputime/abi/failure.h> */
  GPUTIME_RESULT,  /* a gputime_test_record: answers 1 to go on to the next test in the kernel */
  /* The next three leave bytes for GPUTIME_FETCH. */
  GPUTIME_SCAN, /* stream, sizeof(long double), format, text: answers as scanf does, and leaves
                   a word of size and that many bytes for each pointer, then a zero word */
  GPUTIME_PARSE_REAL, /* 1 to round to a float, text: leaves a gputime_parsed_real */
  GPUTIME_LOAD_ZONE,  /* 1 if TZ is set, its value: leaves a gputime_zone, and answers its size */
  GPUTIME_PRINT_PART, /* 1 if it is the last, then the next words of a GPUTIME_PRINT */
};

typedef struct gputime_parsed_real {
  double value;
  uint32_t length;          /* Of the text that was used. */
  uint32_t is_out_of_range; /* 1 if strtod set ERANGE. */
} gputime_parsed_real;

/* A double travels as its bits. */
typedef union gputime_pun {
  double real;
  uint64_t bits;
} gputime_pun;

enum gputime_stream { GPUTIME_STRING, GPUTIME_STDOUT, GPUTIME_STDERR, GPUTIME_STDIN };

#endif
