/* What must be known of the traces in a merge before any of them is written. */
#ifndef GPUTIME_SURVEY_H
#define GPUTIME_SURVEY_H

#include "scan.h"
#include "util/table.h"

/* Its times count from its input's `base_ns`. */
struct kernel {
  int64_t start_ns, end_ns;
};

/* The events of one pid. That may be a real process, a GPU in PyTorch's trace, or one SM in
 * ours. */
struct process {
  const char *pid; /* As JSON. */
  bool is_sm;      /* It is an SM, whose rows hold spans. */
  unsigned sm;     /* That SM's number. */
  /* If it is a GPU: its kernels, sorted by start. Each `end_ns` is raised to the latest of any
   * kernel before it. */
  LIST(struct kernel) kernels;
};

/* One trace of a merge. */
struct input {
  const char *path;
  struct object rest;          /* Its top-level members, but for the events. */
  struct object other_data;    /* The members of its "otherData". */
  int64_t base_ns;             /* What its times count from, on CLOCK_REALTIME. */
  int64_t earliest_ns;         /* The least of those times, or LATEST_NS. */
  struct table processes;      /* A struct process for each pid. */
  struct table strings;        /* The text of those pids. */
  LIST(struct process *) gpus; /* Those processes that have kernels. */
  bool has_sms;                /* Some process is an SM. */

  /* The GPU under whose kernels this input's spans belong, and the other input that has that GPU.
   * Both are NULL if there is none. */
  const struct process *kernels_gpu;
  struct input *kernels_input;
};

/* The process that an event belongs to, which is added to the input if it is new. */
struct process *process_of(struct input *input, const struct object *event);

/* Fills in the inputs, which must be all zeros but for their paths. Dies if one is no trace, and
 * prints a note about spans that lie in no kernel. */
void survey(struct input *inputs, size_t count);

/* scan_trace() on the input's file. Dies if that fails. */
void scan_input(const struct input *input, event_visitor *visit, void *context,
                struct object *rest);

/* Frees all that survey() put in it. */
void free_input(struct input *input);

#endif
