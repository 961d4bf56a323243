/* Running a module's kernels. Where these functions cannot go on, they end the worker. */
#ifndef GPUTIME_PROGRAM_H
#define GPUTIME_PROGRAM_H

#include "module.h"

/* A module that has been made ready to run. */
struct program {
  struct module module;
  uint64_t argc, argv, envp; /* main's arguments. The last two are device addresses. */
  /* The host's time before the last launch, and if traced, after its end. */
  uint64_t sent_ns, back_ns;
};

/* Loads the image, and gives it `argv`, the environment, the clock's page and each service that it
 * uses. */
void program_load(struct program *program, struct runtime *runtime, const struct image *image,
                  char *const *argv);

/* Runs _begin, and so the constructors. */
void program_begin(struct program *program);

/* Runs _start, and returns the status. */
int program_start(struct program *program, const gputime_shape *shape);

/* Runs _end, and so the destructors, and unloads the image. */
void program_end(struct program *program, int status);

/* Runs the kernel of that name to its end. Returns false if the device refuses the launch, as for a
 * shape that is too large. A fault, exit() or abort() ends the worker. */
bool program_run(struct program *program, const char *kernel, struct launch launch,
                 gputime_error *error);

#endif
