/* The thread that keeps a clock in step, and what fork() and exit() do to it. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <gputime/binding.h>

#include "lib/now.h"
#include "state.h"

/* At exit, another thread may be holding up ours inside the driver. */
#define EXIT_PATIENCE_NS SECOND

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static gputime_clock *clocks;

static void before_fork(void) {
  pthread_mutex_lock(&list_lock);
  for (gputime_clock *clock = clocks; clock; clock = clock->next) pthread_mutex_lock(&clock->lock);
}

static void after_fork(void) {
  for (gputime_clock *clock = clocks; clock; clock = clock->next)
    pthread_mutex_unlock(&clock->lock);
  pthread_mutex_unlock(&list_lock);
}

/* The child has none of the threads that were syncing. */
static void after_fork_in_child(void) {
  for (gputime_clock *clock = clocks; clock; clock = clock->next) {
    pthread_mutex_init(&clock->source_lock, NULL);
    clock->has_thread = false;
    clock->inherited = true;
  }
  after_fork();
}

static void watch_forks(void) { pthread_atfork(before_fork, after_fork, after_fork_in_child); }

void clock_list(gputime_clock *clock) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, watch_forks);
  pthread_mutex_lock(&list_lock);
  clock->next = clocks;
  clocks = clock;
  pthread_mutex_unlock(&list_lock);
}

void clock_unlist(gputime_clock *clock) {
  pthread_mutex_lock(&list_lock);
  gputime_clock **link = &clocks;
  while (*link != clock) link = &(*link)->next;
  *link = clock->next;
  pthread_mutex_unlock(&list_lock);
}

static void *follow(void *opaque) {
  gputime_clock *clock = opaque;
  pthread_mutex_lock(&clock->lock);
  while (!clock->stopping && clock->due_ns != GPUTIME_UNKNOWN) {
    struct timespec due = timespec_of(clock->due_ns);
    if (pthread_cond_timedwait(&clock->wake, &clock->lock, &due) != ETIMEDOUT) continue;
    pthread_mutex_unlock(&clock->lock);
    uint64_t due_ns = clock_turn(clock);
    pthread_mutex_lock(&clock->lock);
    clock->due_ns = due_ns;
  }
  pthread_mutex_unlock(&clock->lock);
  return NULL;
}

/* Returns true to the one caller that must then join the thread. */
static bool ask_to_stop(gputime_clock *clock) {
  pthread_mutex_lock(&clock->lock);
  bool first = clock->has_thread && !clock->stopping;
  clock->stopping = true;
  if (first) pthread_cond_signal(&clock->wake);
  pthread_mutex_unlock(&clock->lock);
  return first;
}

void clock_stop_thread(gputime_clock *clock) {
  if (ask_to_stop(clock)) pthread_join(clock->thread, NULL);
}

void gputime_stop_threads(void) {
  for (bool found = true; found;) {
    pthread_t thread;
    found = false;
    pthread_mutex_lock(&list_lock);
    for (gputime_clock *clock = clocks; clock && !found; clock = clock->next)
      if ((found = ask_to_stop(clock))) thread = clock->thread;
    pthread_mutex_unlock(&list_lock);
    struct timespec limit = timespec_of(clock_ns(CLOCK_REALTIME) + EXIT_PATIENCE_NS);
    if (found) pthread_timedjoin_np(thread, NULL, &limit);
  }
}

bool clock_start_thread(gputime_clock *clock, gputime_error *error) {
  pthread_condattr_t monotonic;
  pthread_condattr_init(&monotonic);
  pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
  pthread_cond_init(&clock->wake, &monotonic);
  /* Nothing may call a driver or a sampler while its library is being taken down. Handlers run in
   * reverse, so registering this anew for each clock puts it before those of what that clock uses.
   */
  atexit(gputime_stop_threads);

  sigset_t all, old; /* The program's signals are not for this thread. */
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  pthread_mutex_lock(&clock->lock);
  int code = pthread_create(&clock->thread, NULL, follow, clock);
  clock->has_thread = !code;
  pthread_mutex_unlock(&clock->lock);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  if (code)
    return fail(error, GPUTIME_FAILED, "cannot start the clock's thread: %s", strerror(code));
  pthread_setname_np(clock->thread, "gputime clock");
  return true;
}
