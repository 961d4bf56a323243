/* Running a module's kernels. Where these functions cannot go on, they end the worker. */
#ifndef GPUTIME_PROGRAM_H
#define GPUTIME_PROGRAM_H

#include "module.h"

struct program {
  struct module module;
  uint64_t argc, argv, envp; /* On the device. */
  uint64_t sent_ns, back_ns; /* The host's clock on each side of the last traced launch. */
};

/* Loads the image, and gives it the page and all else that it needs. */
void program_load(struct program *program, struct runtime *runtime, const struct image *image,
                  char *const *argv);

/* Runs _begin, and so the constructors. */
void program_begin(struct program *program);

/* Runs _start, and returns the status. */
int program_start(struct program *program, const gputime_shape *shape);

/* Runs _end, and so the destructors, and unloads the image. */
void program_end(struct program *program, int status);

/* Runs a kernel to its end. Returns false if the device cannot launch it with that shape. */
bool program_run(struct program *program, const char *kernel, struct launch launch,
                 gputime_error *error);

#endif
