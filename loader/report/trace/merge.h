/* `gputime trace merge`: several traces on one time axis. */
#ifndef GPUTIME_MERGE_H
#define GPUTIME_MERGE_H

#include "util/util.h"

/* Writes the merge of `paths` to `output`, or dies. The output is not touched until every input has
 * been read once and found sound. */
void merge_traces(const strings *paths, const char *output);

#endif
