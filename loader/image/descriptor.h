/* The one check that this loader can serve an image. <gputime/abi/image.h> has the format. */
#ifndef GPUTIME_DESCRIPTOR_H
#define GPUTIME_DESCRIPTOR_H

#include "image.h"

/* Fills in image->descriptor from the image's symbols. Fails, with the reason, if the image must be
 * compiled again. */
bool read_descriptor(struct image *image, gputime_error *error);

/* Writes image->descriptor back into image->code, so that the file that `gputime cc` saves lists
 * the services that it uses. */
void stamp_descriptor(struct image *image);

/* Whether a symbol is a service's variable with another version suffix than ours, such as
 * __gputime_mailbox_v1. */
bool is_of_other_version(const char *symbol);

#endif
