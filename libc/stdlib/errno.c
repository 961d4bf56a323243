/* Each thread's errno, in an array from the loader. */
#include <errno.h>

#include <gputime/thread.h>

GPUTIME_SUPPLIED(__gputime_errno);

/* A runtime that loads an image itself supplies no storage, and then all threads share one. */
int *__errno_location(void) {
  static int shared;
  return __gputime_errno ? (int *)__gputime_errno + gputime_thread_index() : &shared;
}
