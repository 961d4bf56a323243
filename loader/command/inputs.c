#include "inputs.h"

#include <elf.h>
#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cc/compile.h"
#include "supervisor/supervisor.h"

struct input {
  const char *path, *target, *compiled;
  bool named; /* Or else only found in a folder. */
};

struct inputs {
  LIST(struct input) list;
  LIST(struct input *) sources;
  const strings *flags;
};

struct scout {
  struct device_choice *choice;
  const char *target;
};

/* A process that has touched a driver cannot fork workers, so a worker looks for us. */
static void scout_work(void *context) {
  struct device_choice choice = *((struct scout *)context)->choice;
  gputime_error error;
  /* A driver that is there but broken is chosen too, so that its error is heard. */
  for (size_t i = 0; i < COUNT_OF(BACKENDS) && !choice.backend; i++) {
    int count = 0;
    if (BACKENDS[i]->count(&count, &error) ? count > 0 : error.status != GPUTIME_NO_DEVICE)
      choice.backend = BACKENDS[i];
  }
  struct device *device = open_chosen_device(&choice, &error);
  worker_end(device ? EVENT_FINISHED : EVENT_ERROR, 0, device ? device->target : error.message);
}

static void scout_handle(void *context, const struct event *event, const char *text) {
  honour_interrupt();
  if (event->kind != EVENT_FINISHED) die("%s", text);
  ((struct scout *)context)->target = keep(need(strdup(text)));
}

const char *find_target(struct device_choice *choice) {
  struct scout scout = {choice, NULL};
  supervise(scout_work, scout_handle, &scout, 0);
  choice->backend = backend_of_target(scout.target);
  return scout.target;
}

static bool may_hold_tests(const char *path) {
  if (is_source(path)) {
    char *source = read_file(path, &(size_t){0});
    bool found =
        strcasestr(basename(path), "test") || strstr(source, "TEST") || strstr(source, "BENCH");
    free(source);
    return found;
  }
  char magic[SELFMAG];
  FILE *file = fopen(path, "rbe");
  bool found = file && fread(magic, SELFMAG, 1, file) && !memcmp(magic, ELFMAG, SELFMAG);
  if (file) fclose(file);
  return found;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Passes over hidden files and CMake's own folders. */
static void search_folder(struct inputs *inputs, const char *folder) {
  FTS *walk = need(fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name));
  for (FTSENT *entry; (entry = fts_read(walk));) {
    if (entry->fts_level && (entry->fts_name[0] == '.' || !strcmp(entry->fts_name, "CMakeFiles")))
      fts_set(walk, entry, FTS_SKIP);
    else if (entry->fts_info == FTS_DNR)
      die("%s: %s; check its permissions", entry->fts_path, strerror(entry->fts_errno));
    else if (entry->fts_info == FTS_F && may_hold_tests(entry->fts_path))
      PUSH(inputs->list, (struct input){.path = WORD("%s", entry->fts_path)});
  }
  fts_close(walk);
}

static bool compile_input(void *context, size_t i) {
  const struct inputs *inputs = context;
  const struct input *input = inputs->sources.at[i];
  strings arguments = {0};
  add_list(&arguments, inputs->flags);
  ADD(arguments, *input->path == '-' ? WORD("./%s", input->path) : input->path);
  bool ok = compile(input->target, input->compiled, &arguments);
  free((void *)arguments.at);
  return ok;
}

/* Listing needs no GPU, and so takes any target that the language has. */
static const char *target_for_listing(const char *path, const struct backend *chosen) {
  if (chosen == &cuda_backend || ends_with(path, ".cu")) return "sm_80";
  return chosen == &hsa_backend || ends_with(path, ".hip") ? "gfx90a" : "cpu";
}

static void compile_sources(struct inputs *inputs, struct options *options) {
  const char *target = NULL;
  EACH (input, inputs->list) {
    if (!is_source(input->path)) continue;
    free(read_file(input->path, &(size_t){0})); /* Before we trouble a driver. */
    if (!target && !options->test.list) target = find_target(&options->test.device);
    input->target = target ?: target_for_listing(input->path, options->test.device.backend);
    input->compiled = scratch_path("");
    PUSH(inputs->sources, input);
  }
  size_t failed = run_in_parallel(compile_input, inputs, inputs->sources.count);
  if (interrupted) remove_scratch();
  honour_interrupt();
  if (failed < inputs->sources.count)
    die("%s: could not be compiled for %s; see the messages above",
        inputs->sources.at[failed]->path, inputs->sources.at[failed]->target);
}

static void read_input(images *all, const struct input *input, struct options *options) {
  struct image image;
  struct code code;
  gputime_error error;
  code.bytes = read_file(input->compiled ?: input->path, &code.size);
  bool ok = image_parse(&image, input->path, code, &error);
  if (!ok && (input->named || error.status != GPUTIME_NOT_FOUND))
    die("%s: %s", input->path, error.message);
  if (options->benchmarks) {
    free(image.tests.at);
    image.tests = image.benchmarks;
    image.benchmarks = (test_list){0};
  }
  if (!input->named && !image.tests.count) {
    image_free(&image);
    return;
  }

  const struct backend **backend = &options->test.device.backend;
  if (!*backend) *backend = image.backend;
  if (*backend != image.backend && !options->test.list)
    die("%s: it was built for %s, and this run is on %s; run it apart with --device %s, or rebuild "
        "it",
        input->path, image.backend->name, (*backend)->name, image.backend->name);
  PUSH(*all, image);
}

images load_inputs(struct options *options, const strings *paths, bool folders) {
  struct inputs inputs = {.flags = &options->compile_flags};
  struct stat status;
  EACH (path, *paths) {
    if (folders && !stat(*path, &status) && S_ISDIR(status.st_mode))
      search_folder(&inputs, *path);
    else
      PUSH(inputs.list, (struct input){.path = *path, .named = true});
  }

  /* Images first, as they choose the device for which sources are compiled. */
  images all = {0};
  EACH (input, inputs.list)
    if (!is_source(input->path)) read_input(&all, input, options);
  compile_sources(&inputs, options);
  EACH (source, inputs.sources) read_input(&all, *source, options);
  remove_scratch();
  free(inputs.list.at);
  free((void *)inputs.sources.at);
  if (!all.count)
    die("%s: no %s were found there; name sources or images that use %s()", paths->at[0],
        options->benchmarks ? "benchmarks" : "tests", options->benchmarks ? "BENCH" : "TEST");
  return all;
}
