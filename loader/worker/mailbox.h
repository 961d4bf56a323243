/* The host's side of the mailbox, through which device threads send letters: requests such as a
 * printf. <gputime/abi/launch.h> has their format. They are answered by a thread of their own,
 * because under a debugger, a profiler or a sanitizer a launch returns only when its kernel ends.
 * On the CPU target, a thread that waits for an answer usually works it out itself. */
#ifndef GPUTIME_WORKER_MAILBOX_H
#define GPUTIME_WORKER_MAILBOX_H

#include <pthread.h>
#include <stdatomic.h>

#include <gputime/abi/test.h>

#include "lib/device.h"
#include "util/util.h"
#include "llvm/server.h"

/* The test harness has slots of its own, after the C library's. */
#define MAILBOX_SLOTS (GPUTIME_SLOTS + GPUTIME_FAILURE_SLOTS)

/* A letter, or as much of it as has come. */
typedef LIST(uint64_t) words;

struct mailbox {
  /* These three are in one allocation, which the device can write. */
  gputime_slot *slots;
  uint64_t *returned;   /* _start sets word N of these when main returns a status with bit N. */
  uint64_t *overflowed; /* A thread sets this when it runs out of stack; see gputime_stack. */
  pthread_t thread;
  atomic_bool closing;        /* Tells `thread` to end. */
  atomic_bool self_served;    /* The last letter was answered by a thread of the CPU target. */
  _Atomic uint64_t active_ns; /* When a kernel last started or a letter last came. */
  _Atomic uint64_t fatal_ns;  /* When a check of the running test first failed fatally, or 0. */

  /* Held while a letter is answered, and to touch the rest. */
  pthread_mutex_t lock;
  gputime_shape shape; /* Of the running kernel. */
  /* If set, gets each GPUTIME_RESULT letter, and says whether the kernel is to go on to its next
   * test. */
  bool (*on_result)(void *context, const gputime_test_record *record);
  void *context;
  bool failed;             /* Some check has failed since the mailbox was opened. */
  bool exiting;            /* A thread has called exit() or abort(). */
  bool handlers_done;      /* The exit handlers have run, or are not going to. */
  bool aborted;            /* It was abort(). */
  int exit_status;         /* The OR of what was passed to exit(). */
  struct llvm_server llvm; /* For images that use LLVM's libc. */

  /* The host's working space for one slot. */
  struct desk {
    words words;   /* The parts of the present letter that have come. */
    FILE *out;     /* Writes to `printed`. */
    char *printed; /* The last formatted output or reply, for GPUTIME_FETCH. */
    size_t printed_size;
  } desks[MAILBOX_SLOTS + 1]; /* The last is for mailbox_answer(). */
};

/* Allocates the slots, and starts the thread. The mailbox must not move afterwards. */
bool mailbox_open(struct mailbox *mailbox, struct device *device, gputime_error *error);

/* Stops the thread, and frees all. No kernel may be running. */
void mailbox_close(struct mailbox *mailbox, struct device *device);

/* Answers a letter that did not come through a slot, and whose reply is only a number. The lock
 * must be held. */
int32_t mailbox_answer(struct mailbox *mailbox, const words *letter);

#endif
