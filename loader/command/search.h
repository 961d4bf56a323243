/* Searching a folder for tests. What is plainly no test is passed over; what may be one and cannot
 * be read is an error. */
#ifndef GPUTIME_SEARCH_H
#define GPUTIME_SEARCH_H

#include "util/util.h"

/* Adds the sources and images in the folder, and below it, that may hold tests or benchmarks.
 * `compile_flags` say where headers are. */
void search_folder(const char *folder, const strings *compile_flags, strings *found);

#endif
