/* Starting a worker, and hearing its events until it is gone. */
#ifndef GPUTIME_SUPERVISOR_H
#define GPUTIME_SUPERVISOR_H

#include "whole_lines.h"

struct supervision {
  worker_main *work;
  const struct assignment *assignment;
  uint64_t timeout_ns; /* For each test, or the program. 0 is for ever. */
  /* Gets each event, with output joined into whole lines. The last says how the worker ended. */
  event_handler *handle;
  void *context;
  int jobs_fd; /* supervise() sets it. */
};

/* Runs the work in a new process, and returns once that is gone. */
void supervise(struct supervision *supervision);

/* The handler's answer to STEP_WAITING. */
void give_jobs(const struct supervision *supervision, const struct job *jobs, size_t count);

#endif
