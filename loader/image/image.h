/* An ELF file that a device can run. Reading one needs no device. */
#ifndef GPUTIME_IMAGE_H
#define GPUTIME_IMAGE_H

#include <gputime/abi/image.h>

#include "lib/device.h"
#include "util/util.h"

/* Ends each message about an image or an object that this loader cannot serve. */
#define RECOMPILE "compile it again with this gputime"

/* A symbol that the image defines. Its pointers lead into the image's code. */
struct symbol {
  const char *name;
  uint64_t value, size; /* As in the ELF symbol table. */
  const char *bytes;    /* Its initial contents, or NULL if the file does not hold them. */
  bool is_local;        /* It has local binding, as a `static` has. */
};

/* A test or a benchmark. */
struct test {
  const char *name; /* "Suite.Name" */
  int suite_length; /* How much of `name` comes before the dot. */
  const char *file; /* With `line`, where it is defined. */
  unsigned line;
  gputime_test_options options; /* What followed its name in TEST() or BENCH(). */
  const char *kernel_id;        /* Its kernel's name, without GPUTIME_KERNEL_PREFIX. */
  uint32_t index;               /* Its number among that kernel's tests, or among its cases. */
  size_t suite_rank;            /* Equal within a suite. Suites run in this order. */
  bool is_case;        /* It is one case of a TYPED_TEST or a TEST_P, and has a launch to itself. */
  const char *chooser; /* For a TEST_P, the kernel that sets its parameter; or NULL. */
};

typedef LIST(struct test) test_list;

struct image {
  const char *path;              /* As the user gave it: for a compiled source, the source. */
  struct code code;              /* The file's bytes, which the image owns. */
  const struct backend *backend; /* The kind of device that it was built for. */
  gputime_descriptor descriptor; /* An image from another toolchain has none, and gets ours. */
  LIST(struct symbol) symbols;   /* Sorted by name. */
  test_list tests, benchmarks;   /* Suite by suite, in the order written. */
  bool calls_vendor_malloc;      /* It leaves malloc for CUDA's driver to define. */
};

typedef LIST(struct image) images;

/* Whether a file that starts with these bytes can be an image. If not, it is plainly something
 * else, such as an object or a core file. */
bool may_be_image(const void *bytes, size_t size);

/* Reads `code`, which must be from malloc. The image then owns it, so call image_free() even if
 * this fails. `path` must outlast the image. A sound ELF file that is no image is a
 * GPUTIME_NOT_FOUND error. */
bool image_parse(struct image *image, const char *path, struct code code, gputime_error *error);
void image_free(struct image *image);

/* The defined symbol of that name, or NULL. */
const struct symbol *image_symbol(const struct image *image, const char *name);

/* Whether it has a main of the user's, and not just the stand-in that test images get. */
bool image_has_main(const struct image *image);

/* Its benchmarks, or else its tests. */
static inline const test_list *image_tests(const struct image *image, bool benchmarks) {
  return benchmarks ? &image->benchmarks : &image->tests;
}

#endif
