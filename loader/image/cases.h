/* The cases of a TYPED_TEST or a TEST_P, from the counts that <gputime/abi/test.h> describes. */
#ifndef GPUTIME_IMAGE_CASES_H
#define GPUTIME_IMAGE_CASES_H

#include "image.h"

/* Replaces each such test of the image's by its cases, under googletest's names. Fails if a TEST_P
 * has no values, or values have no TEST_P. */
bool expand_cases(struct image *image, gputime_error *error);

#endif
