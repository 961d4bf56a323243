#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/now.h"
#include "report/timeline.h"
#include "util/util.h"
#include "whole_lines.h"

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

/* Loading an image and running its constructors gets at least this long. */
#define SETUP_NS (60 * SECOND)

volatile int interrupted;

struct supervisor {
  event_handler *handle;
  void *context;
  uint64_t timeout_ns, deadline_ns;
  struct lines lines;
  bool ended, only_output;
  char *buffer;
  size_t used, room;
};

/* Once interrupted, an alarm each second breaks off any write to a reader that has stopped. */
static void on_signal(int number) {
  if (number != SIGALRM) interrupted = number;
  alarm(1);
}

void catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_signal}, old;
  sigaction(SIGALRM, &action, NULL);
  for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
    if (!sigaction(STOP_SIGNALS[i], &action, &old) && old.sa_handler == SIG_IGN)
      sigaction(STOP_SIGNALS[i], &old, NULL); /* nohup */
}

void honour_interrupt(void) {
  if (!interrupted) return;
  timeline_close();
  fflush(NULL);
  signal(interrupted, SIG_DFL);
  raise(interrupted);
}

void print_output(const struct event *event, const char *text) {
  if (interrupted && ferror(stdout)) return;
  if (event->stream == GPUTIME_STDERR) fflush(stdout);
  fwrite(text, 1, event->size, event->stream == GPUTIME_STDERR ? stderr : stdout);
}

static void deliver(struct supervisor *s, const struct event *event, const char *text) {
  if (event->kind == EVENT_OUTPUT || event->kind == EVENT_FLUSH) {
    lines_add(&s->lines, event, text);
    return;
  }
  if (timeline_takes(event, text) || s->only_output) return;
  if (event->kind != EVENT_FAILURE && event->kind != EVENT_SKIP) lines_flush(&s->lines);
  s->handle(s->context, event, text);
  s->ended = event->kind >= EVENT_FINISHED;

  if (s->timeout_ns && event->kind == EVENT_STARTED) s->deadline_ns = now_ns() + s->timeout_ns;
  if (s->timeout_ns &&
      (event->kind == EVENT_IMAGE || event->kind == EVENT_ENDING || event->kind == EVENT_RESULT))
    s->deadline_ns = now_ns() + (s->timeout_ns > SETUP_NS ? s->timeout_ns : SETUP_NS);
}

/* Delivers the events that have arrived whole. */
static void deliver_buffer(struct supervisor *s) {
  char *at = s->buffer, *end = s->buffer + s->used;
  for (struct event event; !s->ended && (size_t)(end - at) >= sizeof event;) {
    memcpy(&event, at, sizeof event);
    if (event.size > (size_t)(end - at) - sizeof event) break;
    char *text = at + sizeof event, next = text[event.size];
    text[event.size] = 0;
    deliver(s, &event, text);
    text[event.size] = next;
    at = text + event.size;
  }
  s->used = (size_t)(end - at);
  if (at != s->buffer) memmove(s->buffer, at, s->used);
}

/* Returns false at the end of the stream. */
static bool receive(struct supervisor *s, int fd) {
  if (s->used + 1 >= s->room)
    s->buffer = need(realloc(s->buffer, s->room = s->room ? 2 * s->room : 1 << 20));
  ssize_t size = read(fd, s->buffer + s->used, s->room - s->used - 1);
  if (size <= 0) return size < 0 && errno == EINTR;
  s->used += (size_t)size;

  /* Time spent waiting for a slow reader of our output is not the device's. */
  uint64_t deadline_ns = s->deadline_ns, start_ns = now_ns();
  deliver_buffer(s);
  fflush(stdout);
  if (deadline_ns && deadline_ns == s->deadline_ns) s->deadline_ns += now_ns() - start_ns;
  /* Let events gather: waking us for each one would cost the worker more than a test does. */
  if (!s->ended && size < 1 << 14) sleep_ns(200 * US);
  return true;
}

static _Noreturn void become_worker(pid_t supervisor, int fd, void (*work)(void *), void *context) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(0);
  for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) signal(STOP_SIGNALS[i], SIG_IGN);
  events_open(fd);
  work(context);
  abort();
}

void supervise(void (*work)(void *context), event_handler *handle, void *context,
               uint64_t timeout_ns) {
  struct supervisor s = {handle, context, timeout_ns,
                         .lines = {.handle = handle, .context = context}};
  int fds[2];
  pid_t supervisor = getpid(), worker;
  fflush(NULL);
  if (pipe2(fds, O_CLOEXEC) || (worker = fork()) < 0)
    die("cannot start a worker: %s", strerror(errno));
  if (!worker) become_worker(supervisor, fds[1], work, context);
  close(fds[1]);

  bool open = true, late = false;
  while (open && !s.ended && !interrupted && !late) {
    if (poll(&(struct pollfd){.fd = fds[0], .events = POLLIN}, 1, 10) > 0)
      open = receive(&s, fds[0]);
    late = s.deadline_ns && now_ns() > s.deadline_ns;
  }
  int status = 0;
  uint64_t stopped_ns = now_ns();
  if (open && !s.ended) kill(worker, SIGKILL);
  /* What it had already printed still counts; but the step that ran late keeps the blame. */
  s.only_output = late;
  while (!s.ended && receive(&s, fds[0])) continue;
  s.only_output = false;
  while (waitpid(worker, &status, 0) < 0 && errno == EINTR) continue;
  close(fds[0]);

  if (!s.ended) {
    enum event_kind kind = interrupted           ? EVENT_INTERRUPTED
                           : late                ? EVENT_TIMED_OUT
                           : WIFSIGNALED(status) ? EVENT_CRASHED
                                                 : EVENT_ERROR;
    const char *cause = interrupted           ? "interrupted"
                        : late                ? "timed out"
                        : WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                              : "the worker ended unexpectedly";
    deliver(&s,
            &(struct event){
                .kind = kind, .status = interrupted, .sent_ns = stopped_ns, .size = strlen(cause)},
            cause);
  }
  free(s.buffer);
}
