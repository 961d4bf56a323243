/* The tests and benchmarks in an image, from the lists that <gputime/abi/test.h> describes. */
#ifndef GPUTIME_IMAGE_TESTS_H
#define GPUTIME_IMAGE_TESTS_H

#include "image.h"

/* Fills in image->tests and image->benchmarks. The descriptor must have been read. Fails if a list
 * is damaged, or if a test was linked that no kernel would run. */
bool read_tests(struct image *image, gputime_error *error);

/* Puts tests in the order that they run: suite by suite, and otherwise as written. Sets each one's
 * suite_rank. Fails if two have one name. */
bool order_tests(test_list *list, gputime_error *error);

/* The message about two tests of one name: a printf format that takes the name. */
#define TWIN_TESTS "two tests are named %s; rename one, or link only one"

/* "Suite.Name", from the "Suite$Name" that ends a test's or a benchmark's symbol. */
const char *name_in_symbol(const char *id);

#endif
