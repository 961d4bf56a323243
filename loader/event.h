/* All that crosses between the command's two processes. Devices are opened in a worker, because a
 * fault ruins a process for good. The supervisor starts it with an assignment, sends it lists of
 * jobs, and hears all that happens as a stream of events. */
#ifndef GPUTIME_EVENT_H
#define GPUTIME_EVENT_H

#include <signal.h>

#include <gputime/detail/elapsed.h>
#include <gputime/trace.h>

#include "image/image.h"
#include "lib/failure.h"

/* Which device, and how to treat it. */
struct device_choice {
  const struct backend *backend; /* NULL until it has been chosen. */
  int ordinal;
  gputime_options clock;
  gputime_shape shape; /* For a program, and for a test that gives none of its own. */
  uint64_t heap_size;  /* For an image that calls malloc. */
  uint64_t stack_size; /* For each thread, or 0 for what is usual on the device. */
};

/* What a worker knows from its start. It is a forked process, so pointers stay good. */
struct assignment {
  struct device_choice device;
  const images *images;
  char *const *argv;    /* For a program's main. */
  bool traced;          /* Send EVENT_SPANS and EVENT_LAUNCH. */
  bool stop_at_failure; /* Leave the rest of a list undone. */
};

/* The worker's ends of its two lines to the supervisor. */
struct channel {
  int events_fd, jobs_fd;
};

/* What a worker process runs. It does not return. */
typedef void worker_main(const struct assignment *assignment, struct channel channel);

/* A test or a benchmark to run. A list is a size_t count and then the jobs. The supervisor answers
 * each STEP_WAITING with one, and an empty one tells the worker to finish. */
struct job {
  const struct image *image;
  const struct test *test;
};

/* What a worker is doing: that decides its time limit, and what gets the blame if it dies. */
enum step {
  STEP_OPENING,      /* The device. Every worker starts here. */
  STEP_WAITING,      /* For a list of jobs. */
  STEP_LOADING,      /* The job's image. */
  STEP_CONSTRUCTORS, /* That image's. */
  STEP_RUNNING,      /* The job's test, or a whole program. */
  STEP_DESTRUCTORS,  /* Those of the job's image. */
  STEP_TIDYING,      /* Work of its own, between the others and after them. */
};

enum event_kind {
  EVENT_DEVICE,   /* The device is open. Text: its description. */
  EVENT_NOTE,     /* Text: a line for stderr. */
  EVENT_STEP,     /* The worker begins `step`, for `job`. */
  EVENT_OUTPUT,   /* Text: what `thread` wrote to `stream`. */
  EVENT_FLUSH,    /* `thread` called fflush. */
  EVENT_FAILURE,  /* Text: the letter about a failure or a skip. */
  EVENT_BLAME,    /* Text: why the running job fails, where no check of its own says so. */
  EVENT_SAMPLED,  /* The running benchmark has taken `status` samples. */
  EVENT_MEASURED, /* Text: a struct measurement of the running benchmark. */
  EVENT_RESULT,   /* `job` has ended with `result`. The step is STEP_TIDYING from here. */
  EVENT_SPANS,    /* Text: some gputime_records, each followed by its name and its track. */
  EVENT_LAUNCH,   /* Text: a struct traced_launch, and the name of its kernel. */

  /* The last event is always one of these. The text gives the cause. */
  EVENT_FINISHED,    /* With `status`. */
  EVENT_EXITED,      /* The device called exit(status). */
  EVENT_CRASHED,     /* It aborted or faulted. */
  EVENT_REFUSED,     /* The device cannot do this step, though it may do another test. */
  EVENT_ERROR,       /* gputime cannot go on. */
  EVENT_TIMED_OUT,   /* From the supervisor. */
  EVENT_INTERRUPTED, /* From the supervisor, which caught a signal. */
};

struct result {
  uint64_t failures, skips; /* All of them, though only the first few have an event. */
  gputime_elapsed elapsed;
  bool finished;             /* Every thread reached the test's end, so the device gave the time. */
  uint64_t sent_ns, back_ns; /* If it is traced: the host's clock on each side of its launch. */
};

struct event {
  enum event_kind kind;
  enum step step;
  int status, stream;
  struct job job;
  uint64_t thread;
  struct result result;
  uint64_t sent_ns;
  size_t size; /* Of the text that follows. */
};

/* Before it stops a traced worker, the supervisor sends it this. It then sends the spans of the
 * kernel that is running, if one is, and dies. */
#define LAST_CALL SIGUSR1

/* A launch, after its spans. */
struct traced_launch {
  uint64_t start_ns, end_ns;
  bool stamped; /* The device gave those times. */
  bool open;    /* It was still running at `end_ns`. */
  gputime_shape shape;
  gputime_trace_totals totals;
};

#define MOST_SAMPLES 40

/* A benchmark's samples, each of one iteration. */
struct measurement {
  uint64_t iterations, threads;
  size_t samples;
  double ns[MOST_SAMPLES];
  double hz[MOST_SAMPLES]; /* The processor's speed, or NaN. */
  double empty_grid_ns;    /* If each iteration is a launch of a small grid: the same with no body.
                              Otherwise 0. */
  uint64_t wall_ns;        /* How long all of it took. */
  uint64_t top_hz, peak_bytes_per_s; /* The device's. */
};

#endif
