/* From the names on the command line to images, and a device that runs them. */
#ifndef GPUTIME_INPUTS_H
#define GPUTIME_INPUTS_H

#include "options.h"

/* Reads or compiles each of `paths`, and with `folders` searches those for tests. Chooses the
 * device if the flags did not. Dies on bad input. */
images load_inputs(struct options *options, const strings *paths, bool folders);

#endif
