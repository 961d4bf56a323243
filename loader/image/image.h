/* An ELF file that a device can run. Reading one needs no device. */
#ifndef GPUTIME_IMAGE_H
#define GPUTIME_IMAGE_H

#include <gputime/abi/image.h>

#include "lib/device.h"
#include "util/util.h"

/* The cure for an image or an object that this loader cannot serve. */
#define RECOMPILE "compile it again with this gputime"

struct symbol {
  const char *name;
  uint64_t value, size;
  const char *bytes; /* Its initial contents, if the file holds them. */
  bool is_local;     /* No other file could have linked to it. */
};

struct test {
  const char *name; /* "Suite.Name" */
  int suite_length;
  const char *file;
  unsigned line;
  gputime_test_options options;
  const char *kernel_id; /* What follows GPUTIME_KERNEL_PREFIX. */
  uint32_t index;        /* Within that kernel. */
  size_t suite_rank;
  bool is_case;        /* Of a TYPED_TEST or a TEST_P. Its kernel runs one at a time. */
  const char *chooser; /* For a TEST_P: the kernel that sets its parameter. */
};

typedef LIST(struct test) test_list;

struct image {
  const char *path; /* As the user gave it: for a compiled source, the source. */
  struct code code;
  const struct backend *backend;
  gputime_descriptor descriptor; /* An image from another toolchain has none, and gets ours. */
  LIST(struct symbol) symbols;   /* Sorted by name. */
  test_list tests, benchmarks;   /* Suite by suite, in the order written. */
  bool calls_vendor_malloc;      /* It leaves malloc for CUDA's driver to define. */
};

typedef LIST(struct image) images;

/* Whether a file that starts with these bytes can be an image. If not, it is plainly something
 * else, such as an object or a core file. */
bool may_be_image(const void *bytes, size_t size);

/* Takes over `code`, which image_free() frees even if this fails. A sound ELF file that is no image
 * is a GPUTIME_NOT_FOUND error. */
bool image_parse(struct image *image, const char *path, struct code code, gputime_error *error);
void image_free(struct image *image);

const struct symbol *image_symbol(const struct image *image, const char *name);

bool image_has_main(const struct image *image);

static inline const test_list *image_tests(const struct image *image, bool benchmarks) {
  return benchmarks ? &image->benchmarks : &image->tests;
}

#endif
