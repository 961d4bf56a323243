/* Giving a module the services that its descriptor asks for. */
#ifndef GPUTIME_SUPPLY_H
#define GPUTIME_SUPPLY_H

#include "module.h"

/* All but the page and the per-thread storage. Call it before any kernel runs. */
void supply_once(struct module *module);

/* Storage for each of that many threads. Call it before each launch. */
void supply_threads(struct module *module, uint64_t threads);

#endif
