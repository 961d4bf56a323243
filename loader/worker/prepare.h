/* From the options of a test or a benchmark to its launch. */
#ifndef GPUTIME_PREPARE_H
#define GPUTIME_PREPARE_H

#include "module.h"

/* All but the kernel and its arguments. `shape` serves options that give none. */
struct launch launch_of(const gputime_test_options *options, gputime_shape shape);

/* Gives the module the buffers that the options ask for, in place of the last ones. Returns false
 * if the device cannot serve the options. */
bool prepare(struct module *module, const gputime_test_options *options, gputime_error *error);

/* Tells it whether its next launch has a guard after its shared memory. */
void prepare_guard(struct module *module, bool is_guarded);

/* Frees the last buffers. */
void unprepare(struct module *module);

#endif
