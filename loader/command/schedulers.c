/* Reads the variables in which schedulers give a process its share of the tests, and its GPU. */
#include "schedulers.h"

#include <stdlib.h>
#include <string.h>

#include "util/files.h"
#include "values.h"

/* The variables in which each launcher gives the rank, the number of ranks, and the rank within
 * this machine. Where there are several names, the first that is set counts. Slurm comes last
 * because the others often run inside one of its jobs. */
#define ALTERNATIVES 4
static const struct launcher {
  const char *rank, *size[ALTERNATIVES], *local_rank[ALTERNATIVES];
} LAUNCHERS[] = {
    {"OMPI_COMM_WORLD_RANK", {"OMPI_COMM_WORLD_SIZE"}, {"OMPI_COMM_WORLD_LOCAL_RANK"}},
    {"FLUX_TASK_RANK", {"FLUX_JOB_SIZE"}, {"FLUX_TASK_LOCAL_ID"}},
    {"PALS_RANKID", {"PMI_SIZE", "PALS_WORLD_SIZE", "WORLD_SIZE"}, {"PALS_LOCAL_RANKID"}},
    {"PMI_RANK", {"PMI_SIZE"}, {"MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"}},
    {"SLURM_PROCID", {"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"}, {"SLURM_LOCALID"}},
};

static const struct launcher *find_launcher(void) {
  for (size_t i = 0; i < COUNT_OF(LAUNCHERS); i++)
    if (variable(LAUNCHERS[i].rank)) return &LAUNCHERS[i];
  return NULL;
}

static const char *first_set(const char *const *names, const char *otherwise) {
  while (*names && !variable(*names)) names++;
  return *names ?: otherwise;
}

static uint64_t number_in(const char *name, int64_t least, int64_t most) {
  if (!variable(name)) die("%s is not set; sharding needs it", name);
  return (uint64_t)parse_integer(name, variable(name), least, most);
}

/* Takes the shard that two variables name, out of the shard that the plan already has. So ranks and
 * GTEST_TOTAL_SHARDS can be combined. */
static void take_shard(struct plan_settings *plan, const char *index_name, const char *count_name) {
  uint64_t count = number_in(count_name, 1, INT32_MAX);
  plan->shard += plan->shards * number_in(index_name, 0, (int64_t)count - 1);
  plan->shards *= count;
}

/* Whether we were started by a Slurm job's script itself, and not by srun. sbatch and salloc tell
 * that one shell that it is rank 0 of all the job's tasks. It has no step number, or one of Slurm's
 * special ones just below 2^32. */
static bool is_slurms_own_shell(void) {
  const char *step = variable("SLURM_STEP_ID") ?: variable("SLURM_STEPID");
  bool in_step = step ? strtoull(step, NULL, 10) <= INT32_MAX : !!variable("SLURM_STEP_NUM_TASKS");
  return !in_step && !number_in("SLURM_PROCID", 0, INT32_MAX);
}

static void follow_rank(struct options *options) {
  const struct launcher *launcher = find_launcher();
  if (!launcher)
    die("--shard-by-rank: there is no rank in the environment; start gputime with mpirun or srun");
  const char *size = first_set(launcher->size, *launcher->size);
  if (after(launcher->rank, "SLURM") && is_slurms_own_shell() && number_in(size, 1, INT32_MAX) > 1)
    die("--shard-by-rank: this is a Slurm job's own script, so no other rank would run its share; "
        "put srun before gputime");
  take_shard(&options->plan, launcher->rank, size);
  if (options->ordinal_from != ORDINAL_BY_DEFAULT) return;
  options->device.ordinal =
      (int)number_in(first_set(launcher->local_rank, launcher->rank), 0, INT32_MAX);
  options->ordinal_from = ORDINAL_FROM_RANK;
}

const char *path_for_rank(const struct options *options, const char *path) {
  const struct launcher *launcher = options->by_rank ? find_launcher() : NULL;
  if (!path || !launcher) return path;
  const char *extension = extension_of(path);
  return WORD("%.*s.%lu%s", (int)(extension - path), path,
              strtoul(variable(launcher->rank), NULL, 10), extension);
}

void follow_scheduler(struct options *options) {
  /* Bazel sets both spellings, or in some versions only the second. */
  if (variable("GTEST_TOTAL_SHARDS") || variable("GTEST_SHARD_INDEX"))
    take_shard(&options->plan, "GTEST_SHARD_INDEX", "GTEST_TOTAL_SHARDS");
  else if (variable("TEST_TOTAL_SHARDS"))
    take_shard(&options->plan, "TEST_SHARD_INDEX", "TEST_TOTAL_SHARDS");
  /* Bazel looks for this file to learn that sharding is understood. */
  const char *sign = variable("GTEST_SHARD_STATUS_FILE") ?: variable("TEST_SHARD_STATUS_FILE");
  if (sign && !file_start(sign).size) fclose(create_file(sign));

  /* "id:1,slots:1", from RESOURCE_GROUPS gpus:1. */
  const char *id = after(variable("CTEST_RESOURCE_GROUP_0_GPUS") ?: "", "id:");
  if (id && options->ordinal_from == ORDINAL_BY_DEFAULT) {
    options->device.ordinal = (int)parse_integer("CTEST_RESOURCE_GROUP_0_GPUS",
                                                 WORD("%.*s", (int)strcspn(id, ","), id), 0, 9999);
    options->ordinal_from = ORDINAL_FROM_CTEST;
  }
  if (options->by_rank) follow_rank(options);
}
