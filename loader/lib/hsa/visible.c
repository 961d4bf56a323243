/* Numbers GPUs as HIP does. ROCr has already applied ROCR_VISIBLE_DEVICES; HIP then chooses from
 * what is left, by a list of numbers or UUIDs that ends at the first that names no GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

/* The variable that HIP would obey, or NULL. */
static const char *choosing_variable(void) {
  static const char *const NAMES[] = {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"};
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
    if (*(getenv(NAMES[i]) ?: "")) return NAMES[i];
  return NULL;
}

/* Whether an entry of the list names GPU `index`, by its number or by the start of its UUID. */
static bool is_named(const struct gpus *all, int index, const char *entry, size_t length) {
  char name[32] = "";
  if (!strncmp(entry, "GPU-", strlen("GPU-")))
    return !rocr.hsa_agent_get_info(all->agents[index], (hsa_agent_info_t)HSA_AMD_AGENT_INFO_UUID,
                                    name) &&
           !strncmp(name, entry, length);
  return snprintf(name, sizeof name, "%d", index) == (int)length && !memcmp(name, entry, length);
}

static void choose(const struct gpus *all, const char *list, struct gpus *chosen) {
  bool taken[MOST_GPUS] = {0};
  chosen->count = 0;
  for (const char *end; *list; list = end + (*end == ',')) {
    end = strchrnul(list, ',');
    int index = 0;
    while (index < all->count && !is_named(all, index, list, end - list)) index++;
    if (index == all->count) return;
    if (!taken[index]) chosen->agents[chosen->count++] = all->agents[index];
    taken[index] = true;
  }
}

static bool visible_gpus(struct gpus *visible, gputime_error *error) {
  struct gpus all;
  if (!agent_list(&all, error)) return false;
  if (!all.count)
    return fail(error, GPUTIME_NO_DEVICE,
                "%s shows no GPU; it leaves out any that is newer than itself, so set ROCM_PATH to "
                "a newer ROCm, or check ROCR_VISIBLE_DEVICES",
                rocr.path);
  const char *variable = choosing_variable(), *list = variable ? getenv(variable) : NULL;
  *visible = all;
  if (list) choose(&all, list, visible);
  return visible->count ||
         fail(error, GPUTIME_NO_DEVICE, "%s=%s names no AMD GPU, of %d", variable, list, all.count);
}

bool agent_count(int *count, gputime_error *error) {
  struct gpus gpus = {0};
  if (!visible_gpus(&gpus, error)) return false;
  *count = gpus.count;
  return true;
}

bool agent_at(int ordinal, hsa_agent_t *agent, gputime_error *error) {
  struct gpus gpus = {0};
  if (!visible_gpus(&gpus, error)) return false;
  if (ordinal < 0 || ordinal >= gpus.count)
    return fail(error, GPUTIME_NO_DEVICE, "there is no AMD GPU %d, of %d", ordinal, gpus.count);
  *agent = gpus.agents[ordinal];
  return true;
}

bool agent_ordinal(hsa_agent_t agent, int *ordinal, gputime_error *error) {
  struct gpus gpus = {0};
  if (!visible_gpus(&gpus, error)) return false;
  for (*ordinal = 0; *ordinal < gpus.count; ++*ordinal)
    if (gpus.agents[*ordinal].handle == agent.handle) return true;
  return fail(error, GPUTIME_INVALID, "%s hides this GPU from HIP", choosing_variable());
}
