/* The host's side of the mailbox: a thread that answers the device's letters. It is a thread of its
 * own because under a debugger, a profiler or a sanitizer, a launch returns only when it ends. */
#ifndef GPUTIME_RUN_MAILBOX_H
#define GPUTIME_RUN_MAILBOX_H

#include <pthread.h>
#include <stdatomic.h>

#include <gputime/abi/test.h>

#include "lib/device.h"
#include "util/util.h"
#include "llvm/server.h"

#define MAILBOX_SLOTS (GPUTIME_SLOTS + GPUTIME_FAILURE_SLOTS)

typedef LIST(uint64_t) words;

struct mailbox {
  gputime_slot *slots;
  uint64_t *returned;   /* For _start: a word for each bit of the status, in the same allocation. */
  uint64_t *overflowed; /* For a gputime_stack, after those. */
  pthread_t thread;
  atomic_bool closing;
  atomic_bool self_served;    /* The last letter was answered by a thread of the CPU target. */
  _Atomic uint64_t active_ns; /* When a kernel last started or a letter last came. */
  _Atomic uint64_t fatal_ns;  /* When a check of the running test first failed fatally, or 0. */

  /* Held while a letter is answered, and to touch the rest. */
  pthread_mutex_t lock;
  gputime_shape shape; /* Of the running kernel. */
  /* Gets GPUTIME_RESULT, and gives the answer. */
  bool (*on_result)(void *context, const gputime_test_record *record);
  void *context;
  bool failed; /* Some check has failed since the mailbox was opened. */
  bool exiting, handlers_done, aborted;
  int exit_status;
  struct llvm_server llvm; /* Its port is null until an image of LLVM's comes. */

  struct desk {
    words words; /* The parts so far. */
    FILE *out;   /* Writes to `printed`. */
    char *printed;
    size_t printed_size;
  } desks[MAILBOX_SLOTS + 1]; /* The last is for mailbox_answer(). */
};

bool mailbox_open(struct mailbox *mailbox, struct device *device, gputime_error *error);
void mailbox_close(struct mailbox *mailbox, struct device *device);

/* Answers a letter that came by another way, and needs no GPUTIME_FETCH. The lock must be held. */
int32_t mailbox_answer(struct mailbox *mailbox, const words *letter);

#endif
