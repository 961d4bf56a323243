/* Searches folders, compiles sources and reads images. */
#include "inputs.h"

#include <stdlib.h>
#include <string.h>

#include "cc/arguments.h"
#include "cc/compile.h"
#include "cc/target.h"
#include "devices.h"
#include "search.h"
#include "util/files.h"
#include "util/process.h"
#include "util/signals.h"

/* A file that was named, or found in a folder. */
struct input {
  const char *path;
  const char *target, *compiled; /* For a source: what it is built for, and its scratch image. */
  const char *folder;            /* The one in which it was found, or NULL if it was named. */
  bool is_used;                  /* It was named, or it has tests; so it is among the images. */
};

struct inputs {
  LIST(struct input) list;
  LIST(struct input *) sources; /* Those of `list` that need compiling. */
  const strings *flags;
};

static bool compile_input(void *context, size_t i) {
  const struct inputs *inputs = context;
  const struct input *input = inputs->sources.at[i];
  strings arguments = {0};
  add_list(&arguments, inputs->flags);
  /* A name that starts with - or @ would be taken for an option or a response file. */
  ADD(arguments, strchr("-@", *input->path) ? WORD("./%s", input->path) : input->path);
  bool ok = compile(input->target, input->compiled, &arguments);
  free((void *)arguments.at);
  return ok;
}

/* A listing runs nothing, so any target that the source's language can be built for will do. */
static const char *target_for_listing(const char *path, const struct backend *chosen) {
  enum language language = language_of(path);
  return target_of_backend(language == LANGUAGE_CUDA  ? &cuda_backend
                           : language == LANGUAGE_HIP ? &hsa_backend
                                                      : chosen ?: &cpu_backend)
      ->example;
}

static void compile_sources(struct inputs *inputs, struct options *options) {
  const char *target = options->target;
  EACH (input, inputs->list) {
    if (!language_of(input->path)) continue;
    /* Report a missing source now, before the slow start of a driver. */
    free(read_file(input->path, &(size_t){0}));
    if (!target && !options->plan.list) {
      settle_ordinal(options);
      target = find_target(&options->device);
    }
    input->target = target ?: target_for_listing(input->path, options->device.backend);
    input->compiled = scratch_path("");
    PUSH(inputs->sources, input);
  }
  size_t failed = run_in_parallel(compile_input, inputs, inputs->sources.count);
  honour_interrupt();
  if (failed < inputs->sources.count)
    die("%s: could not be compiled for %s; see the messages above%s",
        inputs->sources.at[failed]->path, inputs->sources.at[failed]->target,
        inputs->sources.count > 1 ? ". Each source makes an image of its own: to link several, "
                                    "use `gputime cc -o IMAGE SOURCE...` and name the image"
                                  : "");
}

static void read_input(images *all, struct input *input, struct options *options) {
  struct image image;
  struct code code;
  gputime_error error;
  code.bytes = read_file(input->compiled ?: input->path, &code.size);
  bool ok = image_parse(&image, input->path, code, &error);
  if (!ok && (!input->folder || error.status != GPUTIME_NOT_FOUND))
    die("%s: %s", input->path, error.message);
  input->is_used = !input->folder || image_tests(&image, options->plan.benchmarks)->count;
  if (!input->is_used) {
    image_free(&image);
    return;
  }

  const struct backend **backend = &options->device.backend;
  if (!*backend) *backend = image.backend;
  if (*backend != image.backend && !options->plan.list)
    die("%s: it was built for %s, and this run is on %s; run it apart with --device %s, or rebuild "
        "it",
        input->path, image.backend->name, (*backend)->name, image.backend->name);
  PUSH(*all, image);
}

static void check_folder(const struct inputs *inputs, const char *folder, bool benchmarks) {
  EACH (input, inputs->list)
    if (input->folder == folder && input->is_used) return;
  die("%s: no %s were found there; name sources or images that use %s()", folder,
      benchmarks ? "benchmarks" : "tests", benchmarks ? "BENCH" : "TEST");
}

images load_inputs(struct options *options, const strings *paths, bool folders) {
  struct inputs inputs = {.flags = &options->compile_flags};
  EACH (path, *paths) {
    strings found = {0};
    if (folders && is_folder(*path))
      search_folder(*path, inputs.flags, &found);
    else
      PUSH(inputs.list, (struct input){.path = *path});
    EACH (file, found) PUSH(inputs.list, (struct input){.path = *file, .folder = *path});
    free((void *)found.at);
  }

  /* Images first, as they choose the device for which sources are compiled. */
  images all = {0};
  EACH (input, inputs.list)
    if (!language_of(input->path)) read_input(&all, input, options);
  compile_sources(&inputs, options);
  EACH (source, inputs.sources) read_input(&all, *source, options);
  remove_scratch();
  EACH (path, *paths)
    if (folders && is_folder(*path)) check_folder(&inputs, *path, options->plan.benchmarks);
  if (!options->plan.list) settle_ordinal(options);
  free(inputs.list.at);
  free((void *)inputs.sources.at);
  return all;
}
