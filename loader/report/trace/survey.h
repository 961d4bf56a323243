/* What must be known of the traces in a merge before any of them is written. */
#ifndef GPUTIME_SURVEY_H
#define GPUTIME_SURVEY_H

#include "scan.h"
#include "util/table.h"

struct kernel {
  int64_t start_ns, end_ns;
};

/* What a trace calls a process. */
struct process {
  const char *pid; /* As JSON. */
  bool is_sm;      /* Its rows hold spans, and this is its number. */
  unsigned sm;
  /* If it is a GPU in PyTorch's trace: its kernels, by their starts. Each end is the latest of its
   * own and all before it. */
  LIST(struct kernel) kernels;
};

struct input {
  const char *path;
  struct object rest, other_data;
  int64_t base_ns;     /* What its times count from, on CLOCK_REALTIME. */
  int64_t earliest_ns; /* The least of those times, or LATEST_NS. */
  struct table processes, strings;
  LIST(struct process *) gpus;
  bool has_sms;

  /* The GPU of another input under whose kernels this one's spans belong, or NULL. */
  const struct process *home;
  struct input *host;
};

struct process *process_of(struct input *input, const struct object *event);

/* Each input needs only its path. Dies if one is no trace, and notes spans that lack a kernel. */
void survey(struct input *inputs, size_t count);

/* The same as scan_trace(), but it dies. */
void scan_input(const struct input *input, event_visitor *visit, void *context,
                struct object *rest);

void free_input(struct input *input);

#endif
