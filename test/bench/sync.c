/* sync IMAGE: how long a manual sync takes and how good it is. The judge is a ping-pong with the
 * kernel in echo.c, which shares no code with the probe. */
#include <stdlib.h>

#include "image/image.h"
#include "lib/clock/clock.h"
#include "lib/embed/attach.h"
#include "lib/now.h"
#include "util/files.h"

#define SYNCS 500
#define ROUNDS 5000

static gputime_error error;
static struct device *device;
static void *module;
static volatile uint64_t *shared;

static void must(bool ok) {
  if (!ok) die("%s", error.message);
}

static int ascending(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) -
         (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void summarize(const char *what, uint64_t *ns) {
  qsort(ns, SYNCS, sizeof *ns, ascending);
  printf("%-24s median %lu ns, 99%% %lu ns, most %lu ns\n", what, ns[SYNCS / 2],
         ns[SYNCS * 99 / 100], ns[SYNCS - 1]);
}

struct verdict {
  uint64_t off_ns; /* The most that the true error can be. */
  uint64_t unsure_ns, bound_ns;
  int disordered; /* Stamps that were out of order with the host's by more than the bound. */
};

/* Each stamp was taken between the host's ping and its seeing the pong, which bounds the error. */
static struct verdict judge(gputime_clock *clock) {
  const struct backend *backend = device->backend;
  volatile uint64_t *ping = shared, *pong_ns = shared + 64;
  void *address = backend->variable(device, module, GPUTIME_PAGE_SYMBOL, &(size_t){0}, &error);
  struct launch launch = {.kernel = backend->kernel(device, module, "echo", &error),
                          .shape = ONE_THREAD,
                          .arguments = {(uintptr_t)ping, (uintptr_t)pong_ns, ROUNDS}};
  for (int i = 0; i <= ROUNDS; i++) *ping = pong_ns[i] = 0;
  must(address && launch.kernel && attach_at(clock, device, address, &error) &&
       backend->launch(device, &launch, &error));

  gputime_info info;
  gputime_get_info(clock, &info);
  int64_t least_ns = INT64_MIN, most_ns = INT64_MAX, bound_ns = (int64_t)info.error_ns;
  int disordered = 0;
  for (uint64_t round = 1; round <= ROUNDS; round++) {
    uint64_t sent_ns = now_ns();
    *ping = round;
    while (!pong_ns[round]) continue;
    int64_t low_ns = (int64_t)(pong_ns[round] - now_ns()),
            high_ns = (int64_t)(pong_ns[round] - sent_ns);
    if (low_ns > least_ns) least_ns = low_ns;
    if (high_ns < most_ns) most_ns = high_ns;
    disordered += low_ns > bound_ns || high_ns < -bound_ns;
  }
  must(backend->wait(device, SECOND, &error));
  return (struct verdict){(uint64_t)(most_ns > -least_ns ? most_ns : -least_ns),
                          (uint64_t)(most_ns - least_ns) / 2, info.error_ns, disordered};
}

static void print_verdict(const char *when, struct verdict verdict) {
  printf("%-24s at most %lu ns off, of which %lu are the judge's; bound %lu ns; %d disordered\n",
         when, verdict.off_ns, verdict.unsure_ns, verdict.bound_ns, verdict.disordered);
}

static void time_syncs(void) {
  static uint64_t took_ns[SYNCS], bound_ns[SYNCS];
  gputime_clock *clock = clock_open_device(device, &(gputime_options){.manual_sync = true}, &error);
  must(clock);
  gputime_info info;
  gputime_get_info(clock, &info);
  printf("%-24s %lu ns\n", "first sync and rate check", info.sync_ns);
  int busy = 0;
  for (int i = 0; i < SYNCS; i++) {
    sleep_ns(2 * MS);
    uint64_t start_ns = now_ns();
    busy += !gputime_sync(clock, &error);
    took_ns[i] = now_ns() - start_ns;
    gputime_get_info(clock, &info);
    bound_ns[i] = info.error_ns;
  }
  summarize("a sync takes", took_ns);
  summarize("bound after it", bound_ns);
  printf("%-24s %d of %d\n", "gave up", busy, SYNCS);
  print_verdict("after a sync", judge(clock));
  gputime_close(clock);
}

int main(int argc, char **argv) {
  if (argc != 2) die("usage: sync IMAGE");
  static struct image image;
  struct code code;
  code.bytes = read_file(argv[1], &code.size);
  must(image_parse(&image, argv[1], code, &error));
  const struct backend *backend = image.backend;
  must((device = backend->open(0, &error)) && (module = backend->load(device, code, &error)) &&
       (shared = backend->allocate(device, (ROUNDS + 65) * sizeof *shared, true, &error)));
  time_syncs();
}
