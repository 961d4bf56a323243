/* Limits the processes on each GPU, with file locks. */
#include "turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"
#include "util/signals.h"
#include "util/table.h"

/* How many processes may use one GPU at once. Drivers have hung under 64, and more than a few gain
 * nothing, as they only queue for it. */
#define TURNS 4

/* Looks up a GPU's number in a list such as "2,0,GPU-abc", where a repeated entry counts once.
 * Returns a new string: that entry, or `gpu` itself if it is no number or the list lacks it. */
static char *look_up(const char *gpu, const char *list) {
  char *end, *copy = text("%s", list ?: ""), *rest = list ? copy : NULL;
  size_t index = strtoul(gpu, &end, 10);
  struct table seen = {0};
  for (const char *entry; !*end && (entry = strsep(&rest, ","));) {
    table_string(&seen, entry);
    if (seen.count <= index) continue;
    gpu = entry;
    break;
  }
  char *result = text("%s", gpu);
  table_free(&seen);
  free(copy);
  return result;
}

char *machine_wide_name(const struct device_choice *choice) {
  const struct backend *backend = choice->backend;
  if (!backend) return text("any");
  /* On AMD, HIP's list chooses among the GPUs that ROCr's list leaves. */
  const char *hip_list = variable("HIP_VISIBLE_DEVICES") ?: variable("CUDA_VISIBLE_DEVICES");
  char *number = text("%d", choice->ordinal),
       *chosen = look_up(number, backend == &hsa_backend ? hip_list : NULL),
       *gpu = look_up(chosen, variable(backend->visible_variable)),
       *name = text("%s:%s", backend->name, gpu);
  free(number), free(chosen), free(gpu);
  return name;
}

/* A turn is a lock on one byte of /dev/null, at an offset that is a hash of the GPU's name. Every
 * user may lock that file, nothing is left on disk, and a lock goes when its holder dies. Where
 * locks do not work, the run goes ahead without a turn. */
int wait_for_turn(const struct device_choice *choice) {
  if (choice->backend && !choice->backend->visible_variable) return -1;
  char *name = machine_wide_name(choice);
  off_t first = (off_t)(hash_of(name, strlen(name), 0) >> 2);
  free(name);

  int file = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (int tries = 1; !interrupted; tries++) {
    for (int turn = 0; turn < TURNS; turn++) {
      struct flock lock = {.l_type = F_WRLCK, .l_start = first + turn, .l_len = 1};
      if (!fcntl(file, F_OFD_SETLK, &lock) || (errno != EAGAIN && errno != EACCES)) return file;
    }
    if (tries == 3000)
      note("still waiting for one of the %d other test runs on this GPU to end", TURNS);
    sleep_ns(10 * MS);
  }
  return file;
}

void end_turn(int turn) {
  if (turn >= 0) close(turn);
}
