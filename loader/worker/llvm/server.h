/* Serves an image that was linked with LLVM's libc, as llvm-gpu-loader would. */
#ifndef GPUTIME_LLVM_SERVER_H
#define GPUTIME_LLVM_SERVER_H

#include "port.h"

struct mailbox;

/* LLVM's malloc asks the host for whole slabs of this size, aligned to it. */
#define LLVM_SLAB (2ULL << 20)

struct llvm_server {
  struct port *_Atomic port; /* NULL until an image that needs one has been loaded. */
  uint64_t heap, slabs;      /* The address of the first slab, and their number. */
  uint32_t *taken; /* For each slab, the length of the allocation that starts there, or 0. */
};

/* Answers the call that waits at the port. The mailbox's lock must be held. A call that we do not
 * serve ends the worker. */
void llvm_answer(struct llvm_server *server, struct mailbox *mailbox);

#endif
