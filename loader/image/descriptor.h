/* The one check that this loader can serve an image. <gputime/abi/image.h> has the format. */
#ifndef GPUTIME_DESCRIPTOR_H
#define GPUTIME_DESCRIPTOR_H

#include "image.h"

/* Fills in image->descriptor from the image's symbols, or says why it must be compiled again. */
bool read_descriptor(struct image *image, gputime_error *error);

/* Writes image->descriptor, needs and all, into the image's own code. */
void stamp_descriptor(struct image *image);

/* Whether a symbol is that of a service, but in another version than ours. */
bool is_of_other_version(const char *symbol);

#endif
