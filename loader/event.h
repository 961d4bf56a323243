/* Devices are opened in a worker process, because a fault ruins a process for good. The worker
 * tells its supervisor all that happens as a stream of events. */
#ifndef GPUTIME_EVENT_H
#define GPUTIME_EVENT_H

#include <stdio.h>

#include <gputime/abi/launch.h>
#include <gputime/detail/elapsed.h>

enum event_kind {
  EVENT_DEVICE,   /* The device is open. Text: its description. */
  EVENT_NOTE,     /* Text: a line for stderr. */
  EVENT_OUTPUT,   /* Text: what `thread` wrote to `stream`. */
  EVENT_FLUSH,    /* `thread` called fflush. */
  EVENT_IMAGE,    /* The next test's image is being loaded and its constructors run. */
  EVENT_STARTED,  /* The next test, or the program, is about to run. */
  EVENT_FAILURE,  /* Text: a failed assertion. */
  EVENT_SKIP,     /* Text: why the test is skipped. */
  EVENT_MEASURED, /* Text: a benchmark's struct measurement. */
  EVENT_RESULT,   /* The test has ended. */
  EVENT_ENDING,   /* The image's destructors are about to run. */
  EVENT_TRACE,    /* Text: one event of the trace. */
  EVENT_TRACED,   /* Text: the gputime_trace_totals of one launch. */
  EVENT_ROUND,    /* Every test in the plan has had its turn. */

  /* The last event is always one of these. The text gives the cause. */
  EVENT_FINISHED,    /* With `status`. */
  EVENT_EXITED,      /* The device called exit(status). */
  EVENT_CRASHED,     /* It aborted or faulted. */
  EVENT_ERROR,       /* gputime cannot go on. */
  EVENT_TIMED_OUT,   /* From the supervisor. */
  EVENT_INTERRUPTED, /* From the supervisor, which caught signal `status`. */
};

/* The `thread` of a launch that has only one. */
#define ONLY_THREAD GPUTIME_UNKNOWN

struct result {
  uint64_t failures, skips;
  gputime_elapsed elapsed;
  uint64_t start_ns;         /* On CLOCK_MONOTONIC, or GPUTIME_UNKNOWN. */
  bool finished;             /* The test did not leave its kernel early. */
  uint64_t sent_ns, back_ns; /* If it is traced: the host's clock on each side of its launch. */
};

struct event {
  enum event_kind kind;
  int status, stream;
  uint64_t thread;
  struct result result;
  uint64_t sent_ns;
  size_t size; /* Of the text that follows. */
};

/* The worker's end. Events wait in a buffer until events_flush(). */
void events_open(int pipe_fd);
void event_send(struct event event, const char *text, size_t size);
__attribute__((format(printf, 2, 3))) void event_say(struct event event, const char *format, ...);
void events_flush(void);

/* Sends a last event and ends the worker, whatever the device is doing. */
_Noreturn void worker_end(enum event_kind kind, int status, const char *cause);

#endif
