/* Starting a worker, and receiving its events until it is gone. */
#ifndef GPUTIME_SUPERVISOR_H
#define GPUTIME_SUPERVISOR_H

#include "whole_lines.h"

/* What supervise() is to run, and who gets the events. */
struct supervision {
  worker_main *work;
  const struct assignment *assignment; /* For `work`. */
  uint64_t timeout_ns;                 /* For each test, or the program. 0 is for ever. */
  /* Gets each event, with output joined into whole lines. The last says how the worker ended. */
  event_handler *handle;
  void *context; /* For `handle`. */
  int jobs_fd;   /* Set by supervise(), for give_jobs(). */
};

/* Runs the work in a new process, and returns once that is gone. */
void supervise(struct supervision *supervision);

/* Sends the worker a list of jobs. The handler must call it once for each STEP_WAITING. */
void give_jobs(const struct supervision *supervision, const struct job *jobs, size_t count);

#endif
