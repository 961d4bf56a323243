/* Asks a short-lived worker, the scout, which devices there are. */
#include "devices.h"

#include <string.h>

#include "cc/target.h"
#include "supervisor/supervisor.h"
#include "supervisor/turn.h"
#include "util/signals.h"
#include "worker/worker.h"

struct sighting {
  const char *target; /* Of the chosen device. */
  int count;          /* How many devices there are of its kind. */
};

static void hear_scout(void *sighting, const struct event *event, const char *said) {
  honour_interrupt();
  if (event->kind != EVENT_FINISHED) die("%s", said);
  *(struct sighting *)sighting = (struct sighting){WORD("%s", said), event->status};
}

/* Dies if the device cannot be opened. */
static struct sighting scout(struct device_choice choice) {
  struct sighting sighting = {0};
  int turn = choice.backend == &cpu_backend ? -1 : wait_for_turn(&(struct device_choice){0});
  supervise(&(struct supervision){work_as_scout, &(struct assignment){choice}, .handle = hear_scout,
                                  .context = &sighting});
  end_turn(turn);
  return sighting;
}

const char *find_target(struct device_choice *choice) {
  const char *target = scout(*choice).target;
  choice->backend = target_named(target)->backend;
  return target;
}

void settle_ordinal(struct options *options) {
  struct device_choice *choice = &options->device;
  if (options->ordinal_from < ORDINAL_FROM_CTEST || !choice->ordinal) return;
  if (!choice->backend) {
    struct device_choice best = {0};
    find_target(&best);
    choice->backend = best.backend;
  }
  /* On the CPU, the GPU number that a scheduler gave is ignored. There may be more ranks than GPUs,
   * so those wrap round. */
  if (choice->backend == &cpu_backend)
    choice->ordinal = 0;
  else if (options->ordinal_from == ORDINAL_FROM_RANK)
    choice->ordinal %= scout((struct device_choice){choice->backend}).count;
  options->ordinal_from = ORDINAL_FROM_FLAG;
}
