/* Copies the events of several traces into one. It shifts their times to one base, renumbers ids
 * that clash, and moves spans to the GPU that ran them. */
#include "merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "file.h"
#include "lib/trace/json.h"
#include "survey.h"
#include "util/files.h"

/* New pids and tids count from here, which is above any that Linux gives. */
#define FIRST_NEW_NUMBER 5000000

/* A viewer draws an arrow between flow events that share an id. So that none joins two inputs, each
 * input's index goes into its ids, above this many bits. */
#define ID_BITS 40

struct merger {
  FILE *out;
  struct input *inputs, *input; /* All of them, and the one that is being copied. */
  int64_t base_ns;              /* What the output's times count from. */
  char *label;          /* To go before that input's process names, escaped for JSON; or NULL. */
  struct table owners;  /* For each pid or tid, the input that keeps it. */
  struct table renamed; /* For a pid or tid and another input's path, what replaces it. */
  struct table strings;
  struct object arguments;
  unsigned next_number;
  uint64_t events; /* How many have been written. */
};

/* The owner of the numbers that the merge makes up. */
static struct input nobody;

/* A pid or tid that no input has used. An input that is itself a merge may have used some of
 * our range. */
static const char *new_number(struct merger *merger) {
  char number[16];
  do snprintf(number, sizeof number, "%u", merger->next_number++);
  while (*ENTRY(struct input *, merger->owners, number, ""));
  *ENTRY(struct input *, merger->owners, number, "") = &nobody;
  return table_string(&merger->strings, number);
}

/* The pid or tid to write for one of an input's. The first input to use a value keeps it, and the
 * others get a new number. A value that is a string is shown as a name, so it gets a suffix such as
 * " (2)" instead. */
static const char *number_for(struct merger *merger, struct input *input, const char *number) {
  struct input **owner = ENTRY(struct input *, merger->owners, number, "");
  if (!*owner) *owner = input;
  if (*owner == input) return number;
  const char **renamed = ENTRY(const char *, merger->renamed, number, input->path);
  if (!*renamed && *number == '"') {
    char *longer =
        text("%.*s (%td)\"", (int)strlen(number) - 1, number, input - merger->inputs + 1);
    *renamed = table_string(&merger->strings, longer);
    free(longer);
  }
  return *renamed = *renamed ?: new_number(merger);
}

static void start_event(struct merger *merger) {
  fputs(merger->events++ ? ",\n{" : "\n{", merger->out);
}

/* Writes an event's "args", with `prefix` put before the name in them. */
static void put_prefixed(struct merger *merger, const char *arguments, const char *prefix) {
  const char *name = after(arguments, "{\"name\":\"");
  if (name)
    fprintf(merger->out, "{\"name\":\"%s%s", prefix, name);
  else
    fputs(arguments, merger->out);
}

/* The first input's ids stay as they are. */
static void put_id(struct merger *merger, const char *id) {
  size_t index = (size_t)(merger->input - merger->inputs);
  if (index && *id == '"')
    fprintf(merger->out, "%.*s%04zx\"", (int)strlen(id) - 1, id, index);
  else if (index)
    fprintf(merger->out, "%llu", strtoull(id, NULL, 10) + (index << ID_BITS));
  else
    fputs(id, merger->out);
}

/* Copies an event, with a new pid and tid and its time shifted. A metadata event's name gets
 * `name_prefix`, unless that is NULL. */
static void put_event(struct merger *merger, const struct object *event, const char *pid,
                      const char *tid, const char *name_prefix) {
  FILE *out = merger->out;
  int64_t ns;
  start_event(merger);
  for (size_t i = 0; i < event->starts.count; i++) {
    const char *key = key_at(event, i), *value = value_at(event, i);
    fputs(i ? ",\"" : "\"", out), fputs(key, out), fputs("\":", out);
    if (!strcmp(key, "ts") && has_string(event, "ph", "M"))
      fputc('0', out);
    else if (!strcmp(key, "ts") && time_of(event, key, &ns))
      put_microseconds(out, ns + merger->input->base_ns - merger->base_ns);
    else if (IS_ONE_OF(key, "id", "bind_id"))
      put_id(merger, value);
    else if (!strcmp(key, "args") && name_prefix)
      put_prefixed(merger, value, name_prefix);
    else
      fputs(!strcmp(key, "pid") ? pid : !strcmp(key, "tid") ? tid : value, out);
  }
  fputc('}', out);
}

/* Copies an event of an SM's process into the process of the GPU that ran it. Each warp's row gets
 * its SM into its name, and is sorted after the GPU's streams. The SM's other metadata is
 * dropped. */
static void move_under_kernels(struct merger *merger, const struct object *event, unsigned sm) {
  struct input *input = merger->input;
  const char *pid = number_for(merger, input->kernels_input, input->kernels_gpu->pid);
  const char *tid = number_for(merger, input, value_of(event, "tid"));
  if (!has_string(event, "ph", "M")) put_event(merger, event, pid, tid, NULL);
  if (!has_string(event, "ph", "M") || !has_string(event, "name", "thread_name") || !*pid || !*tid)
    return;
  char prefix[32];
  snprintf(prefix, sizeof prefix, "SM %u ", sm);
  put_event(merger, event, pid, tid, prefix);
  const char *warp = after(value_of(event, "args"), "{\"name\":\"warp ") ?: "";
  start_event(merger);
  fprintf(merger->out,
          "\"ph\":\"M\",\"name\":\"thread_sort_index\",\"pid\":%s,\"tid\":%s,"
          "\"args\":{\"sort_index\":%lu}}",
          pid, tid, FIRST_NEW_NUMBER + 1024UL * sm + strtoul(warp, NULL, 10));
}

static void copy_event(void *context, const struct object *event) {
  struct merger *merger = context;
  struct input *input = merger->input;
  const struct process *process = process_of(input, event);
  bool names_process = has_string(event, "ph", "M") && has_string(event, "name", "process_name");
  if (input->kernels_gpu && process->is_sm)
    move_under_kernels(merger, event, process->sm);
  else
    put_event(merger, event, number_for(merger, input, process->pid),
              number_for(merger, input, value_of(event, "tid")),
              names_process ? merger->label : NULL);
}

/* What tells an input's processes from the others': its rank, if PyTorch gave one, or else its
 * path. */
static char *label_of(struct merger *merger, const struct input *input) {
  split_object(&merger->arguments,
               value_of(&(input->kernels_input ?: input)->rest, "distributedInfo"));
  const char *rank = value_of(&merger->arguments, "rank");
  char *plain = *rank ? text("rank %s: ", rank) : text("%s: ", input->path);
  char *label = escaped_copy(plain, strlen(plain), ESCAPE_JSON);
  free(plain);
  return label;
}

/* Counts are summed. For the error and the step, the largest holds for all. */
static void put_other_data(const struct merger *merger, size_t count) {
  static const char *const KEYS[] = {"spans", "open", "dropped", "unclosed", "error_ns", "step_ns"};
  fprintf(merger->out, ",\"otherData\":{\"format\":%d,\"clock\":\"CLOCK_REALTIME\"", TRACE_FORMAT);
  for (size_t k = 0; k < COUNT_OF(KEYS); k++) {
    uint64_t sum = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
      uint64_t value = strtoull(value_of(&merger->inputs[i].other_data, KEYS[k]), NULL, 10);
      sum += value;
      most = value > most ? value : most;
    }
    fprintf(merger->out, ",\"%s\":%lu", KEYS[k], ends_with(KEYS[k], "_ns") ? most : sum);
  }
  fputc('}', merger->out);
}

/* Copies the inputs' other top-level members, such as PyTorch's deviceProperties. Each comes from
 * the first input that has it. */
static void put_rest(const struct merger *merger, size_t count) {
  struct table written = {0};
  for (const struct input *input = merger->inputs; input < merger->inputs + count; input++)
    for (size_t i = 0; i < input->rest.starts.count; i++) {
      const char *key = key_at(&input->rest, i);
      if (!IS_ONE_OF(key, "writer", "displayTimeUnit", "baseTimeNanoseconds", "otherData") &&
          !(*ENTRY(size_t, written, key, ""))++)
        fprintf(merger->out, ",\"%s\":%s", key, value_at(&input->rest, i));
    }
  table_free(&written);
}

static void put_all(struct merger *merger, size_t count) {
  size_t standing_alone = 0;
  for (struct input *input = merger->inputs; input < merger->inputs + count; input++) {
    standing_alone += !input->kernels_gpu;
    if (input->earliest_ns < LATEST_NS && input->base_ns + input->earliest_ns < merger->base_ns)
      merger->base_ns = input->base_ns + input->earliest_ns;
  }
  fprintf(merger->out,
          "{\"writer\":\"gputime\",\"displayTimeUnit\":\"ns\",\"baseTimeNanoseconds\":%ld,"
          "\"traceEvents\":[",
          merger->base_ns = merger->base_ns == INT64_MAX ? 0 : merger->base_ns);
  /* Inputs whose spans move into another's GPU go last, so that the others keep their numbers. */
  for (int moved = 0; moved < 2; moved++)
    for (merger->input = merger->inputs; merger->input < merger->inputs + count; merger->input++) {
      if ((merger->input->kernels_gpu != NULL) != moved) continue;
      merger->label = standing_alone > 1 ? label_of(merger, merger->input) : NULL;
      scan_input(merger->input, copy_event, merger, NULL);
      free(merger->label);
    }
  fputs("\n]", merger->out);
  put_rest(merger, count);
  put_other_data(merger, count);
  fputs("}\n", merger->out);
}

/* Dies if any two of the paths lead to one file. */
static void check_paths(const strings *paths, const char *output) {
  struct table files = {0};
  EACH (path, *paths) {
    struct stat status;
    if (stat(*path, &status) || !S_ISREG(status.st_mode)) continue;
    if (is_same_file(*path, output)) die("%s: it is also an input; give -o another file", output);
    char id[40];
    snprintf(id, sizeof id, "%lx %lx", status.st_dev, status.st_ino);
    if (table_has(&files, id)) die("%s: it is named twice; give it once", *path);
    table_string(&files, id);
  }
  table_free(&files);
}

void merge_traces(const strings *paths, const char *output) {
  struct merger merger = {.inputs = need(calloc(paths->count, sizeof(struct input))),
                          .base_ns = INT64_MAX,
                          .next_number = FIRST_NEW_NUMBER};
  check_paths(paths, output);
  for (size_t i = 0; i < paths->count; i++) merger.inputs[i].path = paths->at[i];
  survey(merger.inputs, paths->count);
  merger.out = create_trace_file(output, "-o");
  put_all(&merger, paths->count);
  close_file(merger.out, output);

  for (size_t i = 0; i < paths->count; i++) free_input(&merger.inputs[i]);
  free(merger.inputs);
  free_object(&merger.arguments);
  table_free(&merger.owners);
  table_free(&merger.renamed);
  table_free(&merger.strings);
}
