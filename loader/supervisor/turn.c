#include "turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/now.h"
#include "util/signals.h"

/* Drivers have hung under 64 processes at once, and more than a few only queue for the GPU. */
#define TURNS 4

/* The same for each process that means this GPU, whichever others it can see. */
static char *name_of(const struct device_choice *choice) {
  if (!choice->backend) return text("any");
  const char *name = choice->backend->name, *visible = variable(choice->backend->visible_variable);
  for (int i = 0; visible && i < choice->ordinal; i++)
    if ((visible = strchr(visible, ','))) visible++;
  return visible ? text("%s:%.*s", name, (int)strcspn(visible, ","), visible)
                 : text("%s:%d", name, choice->ordinal);
}

/* A turn is a lock on one byte of /dev/null. Every user may take one, nothing is left behind, and
 * it goes when its holder dies. */
int wait_for_turn(const struct device_choice *choice) {
  if (choice->backend && !choice->backend->visible_variable) return -1;
  char *name = name_of(choice);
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
