#include "watch.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/now.h"
#include "util/signals.h"

/* The least limits for the loader's own work, and for constructors and destructors: their kernel is
 * an image's first, which a driver may be slow to start. */
#define OWN_WORK_NS (60 * SECOND)
#define FIRST_KERNEL_NS SECOND

/* The thread looks up this often. A much longer gap means that the process was stopped, as by
 * Ctrl-Z, and counts as only LONGEST_GAP_NS. */
#define LOOK_MS 10
#define LONGEST_GAP_NS (100 * MS)

/* So many events of each list are read at once. A short list that repeats waits for our answer
 * after every round, and any pause would slow it. */
#define SHORT_LIST_EVENTS 32

/* With this much unread, the worker is made to wait and its clock stands still. */
#define MOST_UNREAD (64 << 20)
#define MOST_UNREAD_UNTIMED (1 << 20)

/* A hung test may print far faster than its output is read. This much of the end is kept. */
#define KEPT_AFTER_TIMEOUT (1 << 20)

/* How long a traced worker has to send its last spans. It needs milliseconds, unless it is stuck.
 */
#define LAST_CALL_NS (5 * SECOND)

struct watch {
  pthread_t thread;
  pid_t worker;
  int fd;
  uint64_t timeout_ns;
  bool traced;

  /* The thread's own. */
  char *buffer; /* Holds what has come of the next events. */
  size_t used, room;
  uint64_t limit_ns, spent_ns; /* Of the running step. A limit of 0 is none. */
  size_t events_in_list;       /* Since the worker last waited for jobs. */
  bool heard_last;

  pthread_mutex_t lock; /* For the rest. */
  pthread_cond_t changed;
  struct parcel *first, **last;
  size_t received, taken, step_offset; /* Places in the stream. */
  bool done;
  struct watch_end end;
};

uint64_t step_limit_ns(enum step step, uint64_t timeout_ns) {
  if (!timeout_ns || step == STEP_OPENING || step == STEP_WAITING) return 0;
  uint64_t least_ns = step == STEP_RUNNING                                    ? 0
                      : step == STEP_CONSTRUCTORS || step == STEP_DESTRUCTORS ? FIRST_KERNEL_NS
                                                                              : OWN_WORK_NS;
  return timeout_ns > least_ns ? timeout_ns : least_ns;
}

/* Follows the steps in the buffer, and returns the size of the events that are whole. */
static size_t scan(struct watch *watch) {
  size_t at = 0;
  for (struct event event; watch->used - at >= sizeof event; at += sizeof event + event.size) {
    memcpy(&event, watch->buffer + at, sizeof event);
    if (event.size > watch->used - at - sizeof event) break;
    watch->heard_last |= event.kind >= EVENT_FINISHED;
    bool waits = event.kind == EVENT_STEP && event.step == STEP_WAITING;
    watch->events_in_list = waits ? 0 : watch->events_in_list + 1;
    if (watch->end.timed_out || (event.kind != EVENT_STEP && event.kind != EVENT_RESULT)) continue;
    enum step step = event.kind == EVENT_STEP ? event.step : STEP_TIDYING;
    watch->limit_ns = step_limit_ns(step, watch->timeout_ns);
    watch->spent_ns = 0;
    watch->step_offset = watch->received + at;
  }
  return at;
}

/* Reads what has come, and queues the whole events. Returns false at the end of the stream. */
static bool receive(struct watch *watch) {
  if (watch->used == watch->room)
    watch->buffer = need(realloc(watch->buffer, watch->room = 2 * watch->room ?: 1 << 16));
  ssize_t got = read(watch->fd, watch->buffer + watch->used, watch->room - watch->used);
  if (got <= 0) return got < 0 && errno == EINTR;
  watch->used += (size_t)got;

  pthread_mutex_lock(&watch->lock);
  size_t size = scan(watch);
  struct parcel *parcel = need(malloc(sizeof *parcel + size + 1));
  *parcel = (struct parcel){NULL, watch->received, size, watch->end.timed_out};
  memcpy(parcel->bytes, watch->buffer, size);
  *watch->last = parcel;
  watch->last = &parcel->next;
  watch->received += size;
  pthread_cond_signal(&watch->changed);
  pthread_mutex_unlock(&watch->lock);

  if (size) memmove(watch->buffer, watch->buffer + size, watch->used -= size);
  /* Let events gather: waking us for each one would cost the worker more than a test does. */
  if (!watch->heard_last && got < 1 << 14 && watch->events_in_list > SHORT_LIST_EVENTS)
    sleep_ns(200 * US);
  return !watch->heard_last;
}

static bool is_far_ahead(struct watch *watch) {
  pthread_mutex_lock(&watch->lock);
  size_t unread = watch->received - watch->taken;
  pthread_mutex_unlock(&watch->lock);
  return unread > (watch->timeout_ns ? MOST_UNREAD : MOST_UNREAD_UNTIMED);
}

static bool is_stopped(pid_t worker) {
  siginfo_t info = {0};
  return !waitid(P_PID, (id_t)worker, &info, WSTOPPED | WNOHANG | WNOWAIT) && info.si_pid;
}

/* Returns true if the stream is still open: the worker has then to be stopped. */
static bool follow(struct watch *watch) {
  while (!interrupted && (!watch->limit_ns || watch->spent_ns <= watch->limit_ns)) {
    if (is_far_ahead(watch)) {
      sleep_ns(MS);
      continue;
    }
    uint64_t start_ns = now_ns();
    bool ready = poll(&(struct pollfd){.fd = watch->fd, .events = POLLIN}, 1, LOOK_MS) > 0;
    uint64_t waited_ns = now_ns() - start_ns;
    size_t step_offset = watch->step_offset;
    if (ready && !receive(watch)) return false;
    if (!ready && is_stopped(watch->worker)) continue;
    /* A step that has only just begun is not charged for the wait before it. */
    uint64_t gap_ns = now_ns() - start_ns - (step_offset != watch->step_offset ? waited_ns : 0);
    watch->spent_ns += gap_ns < LONGEST_GAP_NS ? gap_ns : LONGEST_GAP_NS;
  }
  return true;
}

/* Returns true if the stream is still open. */
static bool hear_last_spans(struct watch *watch) {
  kill(watch->worker, LAST_CALL);
  for (uint64_t end_ns = now_ns() + LAST_CALL_NS; now_ns() < end_ns;)
    if (poll(&(struct pollfd){.fd = watch->fd, .events = POLLIN}, 1, LOOK_MS) > 0 &&
        !receive(watch))
      return false;
  return true;
}

static void *run_watch(void *argument) {
  struct watch *watch = argument;
  bool open = follow(watch);
  pthread_mutex_lock(&watch->lock);
  watch->end = (struct watch_end){open && !interrupted, now_ns()};
  pthread_mutex_unlock(&watch->lock);

  bool stopping = open;
  if (open && watch->traced) open = hear_last_spans(watch);
  if (stopping) kill(watch->worker, SIGKILL);
  while (open) open = receive(watch); /* What it had already printed still counts. */

  pthread_mutex_lock(&watch->lock);
  watch->done = true;
  pthread_cond_signal(&watch->changed);
  pthread_mutex_unlock(&watch->lock);
  return NULL;
}

struct watch *watch_start(pid_t worker, int events_fd, uint64_t timeout_ns, bool traced) {
  struct watch *watch = need(malloc(sizeof *watch));
  *watch = (struct watch){.worker = worker,
                          .fd = events_fd,
                          .timeout_ns = timeout_ns,
                          .traced = traced,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .last = &watch->first};
  /* Signals must reach the thread that prints, to break off its writes. */
  sigset_t all, old;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &old);
  int code = pthread_create(&watch->thread, NULL, run_watch, watch);
  pthread_sigmask(SIG_SETMASK, &old, NULL);
  if (code) die("cannot start a thread: %s", strerror(code));
  return watch;
}

struct parcel *watch_next(struct watch *watch) {
  pthread_mutex_lock(&watch->lock);
  while (!watch->first && !watch->done) pthread_cond_wait(&watch->changed, &watch->lock);
  struct parcel *parcel = watch->first;
  if (parcel) {
    if (!(watch->first = parcel->next)) watch->last = &watch->first;
    watch->taken += parcel->size;
    parcel->is_surplus = watch->end.timed_out && parcel->offset > watch->step_offset &&
                         watch->received - watch->taken > KEPT_AFTER_TIMEOUT;
  }
  pthread_mutex_unlock(&watch->lock);
  return parcel;
}

struct watch_end watch_finish(struct watch *watch) {
  pthread_join(watch->thread, NULL);
  struct watch_end end = watch->end;
  free(watch->buffer);
  free(watch);
  return end;
}
