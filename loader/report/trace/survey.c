/* The first pass of a merge: finds each trace's time base and kernels, and the GPU that ran its
 * spans. */
#include "survey.h"

#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "lib/trace/json.h"
#include "util/files.h"

/* Two profilers each put the GPU's time on the host's clock, and may differ by this much. */
#define SLACK_NS 3000

struct process *process_of(struct input *input, const struct object *event) {
  const char *pid = value_of(event, "pid");
  struct process *process = ENTRY(struct process, input->processes, pid, "");
  if (!process->pid) process->pid = table_string(&input->strings, pid);
  return process;
}

void scan_input(const struct input *input, event_visitor *visit, void *context,
                struct object *rest) {
  gputime_error error;
  if (!scan_trace(input->path, visit, context, rest, &error)) die("%s", error.message);
}

static void note_event(void *context, const struct object *event) {
  struct input *input = context;
  struct process *process = process_of(input, event);
  int64_t start_ns, ns;
  if (has_string(event, "ph", "M")) {
    const char *number = after(value_of(event, "args"), "{\"name\":\"SM ");
    if (!number || !has_string(event, "name", "process_name")) return;
    input->has_sms = process->is_sm = true;
    process->sm = (unsigned)strtoul(number, NULL, 10);
  } else if (time_of(event, "ts", &start_ns)) {
    if (start_ns < input->earliest_ns) input->earliest_ns = start_ns;
    bool is_kernel = has_string(event, "cat", "kernel") || has_string(event, "cat", "Kernel");
    if (!is_kernel || !time_of(event, "dur", &ns)) return;
    if (!process->kernels.count) PUSH(input->gpus, process);
    PUSH(process->kernels, (struct kernel){start_ns, start_ns + ns});
  }
}

static int by_start(const void *left, const void *right) {
  int64_t a = ((const struct kernel *)left)->start_ns, b = ((const struct kernel *)right)->start_ns;
  return (a > b) - (a < b);
}

/* Prepares for the binary search in holds(). */
static void order_kernels(struct process *gpu) {
  qsort(gpu->kernels.at, gpu->kernels.count, sizeof(struct kernel), by_start);
  EACH (kernel, gpu->kernels)
    if (kernel > gpu->kernels.at && kernel->end_ns < kernel[-1].end_ns)
      kernel->end_ns = kernel[-1].end_ns;
}

/* Traces of format 1 count from the host's boot, and do not say when that was. We assume that it
 * was this host's last boot. */
static bool lacks_date(const struct input *input) {
  return has_string(&input->other_data, "clock", "CLOCK_MONOTONIC") &&
         !*value_of(&input->rest, "baseTimeNanoseconds");
}

static void read_input(struct input *input, int64_t boot_ns) {
  if (is_pipe(input->path)) die("%s: a merge reads it twice; save it to a file", input->path);
  input->earliest_ns = LATEST_NS;
  scan_input(input, note_event, input, &input->rest);
  split_object(&input->other_data, value_of(&input->rest, "otherData"));
  EACH (gpu, input->gpus) order_kernels(*gpu);
  const char *base = value_of(&input->rest, "baseTimeNanoseconds");
  long double base_ns = lacks_date(input) ? boot_ns : strtold(base + (*base == '"'), NULL);
  if (!(base_ns >= 0 && base_ns < LATEST_NS))
    die("%s: its baseTimeNanoseconds is no date", input->path);
  input->base_ns = (int64_t)base_ns;
}

/* A GPU that may have run an input's spans. */
struct candidate {
  struct input *kernels_input;
  const struct process *gpu;
  uint64_t held; /* How many of the spans lie inside its kernels. */
};

struct search {
  struct input *input;
  LIST(struct candidate) candidates;
  uint64_t spans;
};

/* Whether some kernel of the GPU covers the whole interval. */
static bool holds(const struct process *gpu, int64_t start_ns, int64_t end_ns) {
  size_t begun = 0;
  for (size_t end = gpu->kernels.count; begun < end;) {
    size_t middle = (begun + end) / 2;
    if (gpu->kernels.at[middle].start_ns - SLACK_NS <= start_ns)
      begun = middle + 1;
    else
      end = middle;
  }
  return begun && end_ns <= gpu->kernels.at[begun - 1].end_ns + SLACK_NS;
}

static void count_span(void *context, const struct object *event) {
  struct search *search = context;
  int64_t start_ns, ns = 0;
  if (!process_of(search->input, event)->is_sm || !time_of(event, "ts", &start_ns)) return;
  time_of(event, "dur", &ns);
  search->spans++;
  EACH (candidate, search->candidates) {
    int64_t theirs_ns = start_ns + search->input->base_ns - candidate->kernels_input->base_ns;
    candidate->held += holds(candidate->gpu, theirs_ns, theirs_ns + ns);
  }
}

/* Finds the GPU whose kernels cover the most of an input's spans. Ranks run their kernels at the
 * same time, so times alone cannot tell them apart. If some input has the process that saved the
 * spans, only such inputs are therefore considered. */
static void find_kernels_gpu(struct input *input, struct input *inputs, size_t count) {
  struct search search = {input};
  const char *pid = value_of(&input->other_data, "pid");
  for (int any = !*pid; any < 2 && !search.candidates.count; any++)
    for (struct input *other = inputs; other < inputs + count; other++)
      if (any || ENTRY(struct process, other->processes, pid, "")->pid)
        EACH (gpu, other->gpus) PUSH(search.candidates, (struct candidate){other, *gpu});
  if (!search.candidates.count) return;

  scan_input(input, count_span, &search, NULL);
  struct candidate best = {0};
  EACH (candidate, search.candidates)
    if (candidate->held > best.held) best = *candidate;
  input->kernels_input = best.kernels_input;
  input->kernels_gpu = best.gpu;
  if (best.held < search.spans)
    note("%s: %lu of its %lu spans lie in no kernel of the other traces%s", input->path,
         search.spans - best.held, search.spans,
         lacks_date(input) ? "; it has no date, so merge it where it was made, before a reboot"
                           : "");
  free(search.candidates.at);
}

void survey(struct input *inputs, size_t count) {
  int64_t boot_ns = (int64_t)realtime_lead_ns();
  for (size_t i = 0; i < count; i++) read_input(&inputs[i], boot_ns);
  for (size_t i = 0; i < count; i++)
    if (inputs[i].has_sms && !inputs[i].gpus.count) find_kernels_gpu(&inputs[i], inputs, count);
}

void free_input(struct input *input) {
  EACH (gpu, input->gpus) free((*gpu)->kernels.at);
  free((void *)input->gpus.at);
  free_object(&input->rest);
  free_object(&input->other_data);
  table_free(&input->processes);
  table_free(&input->strings);
}
