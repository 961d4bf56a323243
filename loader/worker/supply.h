/* Giving a module the services that its descriptor asks for. */
#ifndef GPUTIME_SUPPLY_H
#define GPUTIME_SUPPLY_H

#include "module.h"

/* Supplies all but the clock's page and the storage for each thread. Call it before any kernel
 * runs. */
void supply_once(struct module *module);

/* Makes sure that this many threads each have storage, such as their errno. Call it before each
 * launch. */
void supply_threads(struct module *module, uint64_t threads);

#endif
