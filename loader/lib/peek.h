/* Reading the host's memory at an address that may be invalid. */
#ifndef GPUTIME_PEEK_H
#define GPUTIME_PEEK_H

#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <gputime/detail/base.h>

/* Returns false if any of it cannot be read. It copies through a pipe, since emulators and some
 * containers refuse process_vm_readv(). It makes the system call itself: callers may read past the
 * end of an object on purpose, and AddressSanitizer's write() would report that. */
static inline bool peek_host(void *to, const void *from, size_t size) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return false;
  bool ok = true;
  for (size_t done = 0; ok && done < size; done += PIPE_BUF) {
    size_t part = size - done < PIPE_BUF ? size - done : PIPE_BUF;
    ok = syscall(SYS_write, ends[1], (const char *)from + done, part) == (ssize_t)part &&
         read(ends[0], (char *)to + done, part) == (ssize_t)part;
  }
  close(ends[0]);
  close(ends[1]);
  return ok;
}

#endif
