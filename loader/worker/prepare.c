/* Turns a test's options into a launch, and allocates the buffers that they ask for. */
#include "prepare.h"

#include <string.h>

/* compute-sanitizer does not notice an overrun that lands in another allocation. So a block of this
 * size is allocated after each buffer, and freed when all are in place, to leave a gap. */
#define GAP_BYTES 4096

struct launch launch_of(const gputime_test_options *o, gputime_shape shape) {
  uint32_t cluster[3] = {o->cluster ?: 1, o->cluster_y ?: 1, o->cluster_z ?: 1};
  bool is_clustered = o->cluster | o->cluster_y | o->cluster_z;
  if (o->blocks | o->blocks_y | o->blocks_z | o->threads | o->threads_y | o->threads_z |
      is_clustered)
    shape = (gputime_shape){
        {o->blocks ?: cluster[0], o->blocks_y ?: cluster[1], o->blocks_z ?: cluster[2]},
        {o->threads ?: 1, o->threads_y ?: 1, o->threads_z ?: 1}};
  struct launch launch = {
      .shape = shape, .shared_bytes = o->shared_bytes, .cooperative = o->cooperative};
  if (is_clustered) memcpy(launch.cluster, cluster, sizeof cluster);
  return launch;
}

static bool check_options(const struct device *device, const gputime_test_options *o,
                          gputime_error *error) {
  if (o->shared_bytes > device->max_shared_bytes)
    return fail(error, GPUTIME_INVALID, ".shared_bytes is %u, and this device allows %u",
                o->shared_bytes, device->max_shared_bytes);
  if ((o->cluster | o->cluster_y | o->cluster_z) && !device->has_clusters)
    return fail(error, GPUTIME_INVALID, ".cluster needs an NVIDIA GPU from sm_90 on");
  return !o->cooperative || device->can_cooperate ||
         fail(error, GPUTIME_INVALID, ".cooperative needs an NVIDIA GPU");
}

void unprepare(struct module *module) {
  struct device *device = module->runtime->device;
  for (int i = 0; i < GPUTIME_BUFFERS; i++)
    if (module->prepared.buffers[i])
      device->backend->free(device, (void *)module->prepared.buffers[i], false);
}

/* Writes `prepared` to the image's variable, if it has one and the value has changed. */
static void hand_over(struct module *module, gputime_prepared prepared) {
  if (memcmp(&prepared, &module->prepared, sizeof prepared) != 0 &&
      image_symbol(module->image, GPUTIME_PREPARED_SYMBOL))
    module_write(module, GPUTIME_PREPARED_SYMBOL, &prepared, sizeof prepared);
  module->prepared = prepared;
}

bool prepare(struct module *module, const gputime_test_options *options, gputime_error *error) {
  struct device *device = module->runtime->device;
  gputime_prepared prepared = {.shared_bytes = options->shared_bytes,
                               .is_guarded = module->prepared.is_guarded};
  void *gaps[GPUTIME_BUFFERS] = {0};
  bool ok = check_options(device, options, error);
  unprepare(module);
  for (int i = 0; ok && i < GPUTIME_BUFFERS; i++) {
    uint64_t size = options->buffers[i];
    if (!size) continue;
    prepared.buffers[i] = (uintptr_t)device->backend->allocate(device, size, false, error);
    ok = (prepared.buffers[i] &&
          (gaps[i] = device->backend->allocate(device, GAP_BYTES, false, error))) ||
         fail(error, GPUTIME_INVALID, "there is no room for a buffer of %lu bytes: %s", size,
              error->message);
  }
  for (int i = 0; i < GPUTIME_BUFFERS; i++)
    if (gaps[i]) device->backend->free(device, gaps[i], false);
  hand_over(module, prepared);
  return ok;
}

void prepare_guard(struct module *module, bool is_guarded) {
  gputime_prepared prepared = module->prepared;
  prepared.is_guarded = is_guarded;
  hand_over(module, prepared);
}
