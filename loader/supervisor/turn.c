#include "turn.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "lib/now.h"
#include "supervisor.h"

/* Drivers have hung under 64 processes at once, and more than a few only queue for the GPU. */
#define TURNS 4

/* A turn is a lock on one byte of /dev/null. Every user may take one, nothing is left behind, and
 * it goes when its holder dies. */
void wait_for_turn(const struct device_choice *choice) {
  const struct backend *backend = choice->backend;
  if (!backend->visible_variable) return;
  char *name =
      text("%s:%d:%s", backend->name, choice->ordinal, getenv(backend->visible_variable) ?: "");
  off_t first = (off_t)(hash_of(name, strlen(name), 0) >> 2);
  free(name);

  int file = open("/dev/null", O_WRONLY | O_CLOEXEC);
  for (int tries = 1; !interrupted; tries++) {
    for (int turn = 0; turn < TURNS; turn++) {
      struct flock lock = {.l_type = F_WRLCK, .l_start = first + turn, .l_len = 1};
      if (!fcntl(file, F_OFD_SETLK, &lock) || (errno != EAGAIN && errno != EACCES)) return;
    }
    if (tries == 3000)
      note("still waiting for one of the %d other test runs on this GPU to end", TURNS);
    sleep_ns(10 * MS);
  }
}
