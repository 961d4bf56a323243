/* From the options of a test or a benchmark to its launch. */
#ifndef GPUTIME_PREPARE_H
#define GPUTIME_PREPARE_H

#include "module.h"

/* The launch that the options ask for, without its kernel and its arguments. If they give no shape,
 * it has `shape`. */
struct launch launch_of(const gputime_test_options *options, gputime_shape shape);

/* Gives the module the buffers that the options ask for, in place of the last ones. Returns false
 * if the device cannot serve the options. */
bool prepare(struct module *module, const gputime_test_options *options, gputime_error *error);

/* Tells the image whether its next launch has guard bytes after the shared memory, which it must
 * then fill and check. */
void prepare_guard(struct module *module, bool is_guarded);

/* Frees the last buffers. Call it before the module is unloaded. */
void unprepare(struct module *module);

#endif
