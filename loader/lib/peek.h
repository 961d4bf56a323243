/* Reading the host's memory at an address that may hold none. */
#ifndef GPUTIME_PEEK_H
#define GPUTIME_PEEK_H

#include <sys/uio.h>
#include <unistd.h>

#include <gputime/detail/base.h>

static inline bool peek_host(void *to, const void *from, size_t size) {
  const struct iovec ours = {to, size}, theirs = {(void *)from, size};
  return process_vm_readv(getpid(), &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

#endif
