/* An image that has been loaded on a device. */
#ifndef GPUTIME_PROGRAM_H
#define GPUTIME_PROGRAM_H

#include "image/image.h"
#include "runtime.h"

struct program {
  struct runtime *runtime;
  const struct image *image;
  void *module;
  LIST(void *) allocations;
  uint64_t local_threads; /* How many threads the per-thread storage has room for. */
  uint64_t argc, argv, envp, status;
  uint64_t spans;            /* Its span buffer, if it has spans and is traced. */
  uint64_t sent_ns, back_ns; /* The host's clock on each side of the last traced launch. */
};

/* Loads the image, gives it the page and all else that it needs, and runs _begin. */
void program_begin(struct program *program, struct runtime *runtime, const struct image *image,
                   char *const *argv, char *const *envp);

/* Runs _start, and returns the status. */
int program_start(struct program *program, const gputime_shape *shape);

/* Runs _end, and unloads the image. */
void program_end(struct program *program, int status);

/* Runs a kernel to its end. Returns false if the device cannot launch it with that shape. */
bool program_run(struct program *program, const char *kernel, struct launch launch,
                 gputime_error *error);

/* Hands over the runtime's newest page. */
void program_write_page(struct program *program);

/* Copy to and from a variable of exactly that size. */
void program_write(struct program *program, const char *name, const void *from, size_t size);
void program_read(struct program *program, const char *name, void *to, size_t size);

/* Device memory that lasts as long as the program: a copy of `bytes`, or zeros. */
uint64_t program_allocate(struct program *program, const void *bytes, size_t size);
void program_fetch(struct program *program, void *to, uint64_t address, size_t size);

/* From supply.c. Each fills in only the variables that the image has. */
void supply_once(struct program *program);
void supply_threads(struct program *program, uint64_t threads);

#endif
