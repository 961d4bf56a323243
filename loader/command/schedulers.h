/* Running under googletest's sharding, Bazel, CTest's resource groups, or an MPI launcher. */
#ifndef GPUTIME_SCHEDULERS_H
#define GPUTIME_SCHEDULERS_H

#include "options.h"

/* Takes the shard and the GPU from whoever started us. */
void follow_scheduler(struct options *options);

/* With --shard-by-rank, "r.xml" becomes "r.RANK.xml". */
const char *path_for_rank(const struct options *options, const char *path);

#endif
