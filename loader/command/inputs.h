/* From the names on the command line to images, and a device that runs them. */
#ifndef GPUTIME_INPUTS_H
#define GPUTIME_INPUTS_H

#include "options.h"

/* Returns an image for each of `paths`, compiling those that are sources. With `folders`, a path
 * may be a folder, which is searched for tests. Completes options->device if the flags left it
 * open. Dies on bad input. */
images load_inputs(struct options *options, const strings *paths, bool folders);

#endif
