/* Running under googletest's sharding, Bazel, CTest's resource groups, or an MPI launcher. */
#ifndef GPUTIME_SCHEDULERS_H
#define GPUTIME_SCHEDULERS_H

#include "options.h"

/* Sets the plan's shard and the device's ordinal from the environment. A number in --device wins.
 * Dies if the variables make no sense. */
void follow_scheduler(struct options *options);

/* With --shard-by-rank, "r.xml" becomes "r.RANK.xml". Otherwise, or if it is NULL, the path is
 * returned as it is. */
const char *path_for_rank(const struct options *options, const char *path);

#endif
