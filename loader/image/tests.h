/* The tests and benchmarks in an image, from the lists that <gputime/abi/test.h> describes. */
#ifndef GPUTIME_IMAGE_TESTS_H
#define GPUTIME_IMAGE_TESTS_H

#include "image.h"

/* Fills in the image's two lists. Its descriptor must have been read. */
bool read_tests(struct image *image, gputime_error *error);

/* Puts tests in the order that they run: suite by suite, and otherwise as written. Sets each one's
 * suite_rank. Fails if two have one name. */
bool order_tests(test_list *list, gputime_error *error);

/* The complaint about two tests of one name, as a format. */
#define TWIN_TESTS "two tests are named %s; rename one, or link only one"

/* "Suite.Name", from the "Suite$Name" that ends a test's or a benchmark's symbol. */
const char *name_in_symbol(const char *id);

#endif
