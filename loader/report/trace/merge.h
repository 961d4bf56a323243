/* `gputime trace merge`: several traces on one time axis. */
#ifndef GPUTIME_MERGE_H
#define GPUTIME_MERGE_H

#include "util/util.h"

/* Dies if it cannot. The output is not touched until every input has been read once. */
void merge_traces(const strings *paths, const char *output);

#endif
