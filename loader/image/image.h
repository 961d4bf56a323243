/* An ELF file that a device can run. Reading one needs no device. */
#ifndef GPUTIME_IMAGE_H
#define GPUTIME_IMAGE_H

#include <gputime/abi/test.h>

#include "lib/device.h"
#include "util/util.h"

struct symbol {
  const char *name;
  uint64_t value, size;
  const char *bytes; /* Its initial contents, if the file holds them. */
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
};

typedef LIST(struct test) test_list;

struct image {
  const char *path; /* As the user gave it: for a compiled source, the source. */
  struct code code;
  const struct backend *backend;
  LIST(struct symbol) symbols; /* Sorted by name. */
  test_list tests, benchmarks; /* Suite by suite, in the order written. */
};

/* Takes over `code`, which image_free() frees even if this fails. A sound ELF file that is no image
 * is a GPUTIME_NOT_FOUND error. */
bool image_parse(struct image *image, const char *path, struct code code, gputime_error *error);
void image_free(struct image *image);

const struct symbol *image_symbol(const struct image *image, const char *name);

bool image_has_main(const struct image *image);

/* The second half of image_parse(). */
bool image_find_tests(struct image *image, gputime_error *error);

#endif
