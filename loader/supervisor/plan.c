/* Chooses and orders the entries of a run, and keeps their outcomes. */
#include "plan.h"

#include <stdlib.h>
#include <string.h>

#include "filter.h"

static bool is_disabled(const struct test *test) {
  return after(test->name, "DISABLED_") || strstr(test->name, "/DISABLED_") ||
         after(test->name + test->suite_length, ".DISABLED_");
}

uint64_t plan_seed(const struct plan *plan) {
  return (plan->settings->seed - 1 + (uint64_t)plan->round) % LARGEST_SEED + 1;
}

static int by_keys(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return memcmp(a->keys, b->keys, sizeof a->keys) ?: (a->id > b->id) - (a->id < b->id);
}

/* Sorts by seeded hashes. An image's tests stay together, so that it is loaded only once. So do a
 * suite's, as in googletest. */
static void shuffle(struct plan *plan) {
  if (!plan->settings->shuffle || plan->settings->list || !plan->entries.count) return;
  EACH (entry, plan->entries) {
    const char *path = entry->job.image->path, *name = entry->job.test->name;
    entry->keys[0] = hash_of(path, strlen(path), plan_seed(plan));
    entry->keys[1] = hash_of(name, (size_t)entry->job.test->suite_length, plan_seed(plan));
    entry->keys[2] = hash_of(name, strlen(name), plan_seed(plan));
  }
  qsort(plan->entries.at, plan->entries.count, sizeof *plan->entries.at, by_keys);
}

void plan_make(struct plan *plan, const images *images, const struct plan_settings *settings) {
  *plan = (struct plan){.settings = settings, .started = time(NULL)};
  struct filter filter = filter_parse(settings->filter);
  size_t runnable = 0;
  EACH (image, *images)
    EACH (test, *image_tests(image, settings->benchmarks)) {
      if (!filter_matches(&filter, test->name)) continue;
      plan->matched++;
      /* googletest lists disabled tests, and those of every shard. */
      if (!settings->list && is_disabled(test) && !settings->also_disabled)
        plan->disabled++;
      else if (settings->list || runnable++ % settings->shards == settings->shard)
        PUSH(plan->entries, (struct entry){.job = {image, test}, .id = plan->entries.count});
    }
  filter_free(&filter);
  shuffle(plan);
}

bool plan_next_round(struct plan *plan) {
  if (plan->round + 1 == plan->settings->repeat) return false;
  plan->round++;
  plan->next = 0;
  EACH (entry, plan->entries) entry->verdict = NOT_RUN;
  shuffle(plan);
  return true;
}

size_t plan_suite_end(const struct plan *plan, size_t first) {
  const struct entry *entries = plan->entries.at;
  size_t end = first + 1;
  while (end < plan->entries.count && entries[end].job.image == entries[first].job.image &&
         entries[end].job.test->suite_rank == entries[first].job.test->suite_rank)
    end++;
  return end;
}

size_t plan_image_end(const struct plan *plan, size_t first) {
  size_t end = first;
  while (end < plan->entries.count &&
         plan->entries.at[end].job.image == plan->entries.at[first].job.image)
    end++;
  return end;
}

void plan_set_error(struct plan *plan, const char *cause) {
  if (!plan->error) plan->error = need(strdup(cause));
}

int plan_status(const struct plan *plan) {
  return plan->error ? EXIT_CANNOT_GO_ON : plan->failed ? EXIT_TESTS_FAILED : 0;
}

void outcome_free(struct outcome *outcome) {
  EACH (kept, outcome->failures) free(kept->storage);
  free(outcome->failures.at);
  free(outcome->output.at);
  *outcome = (struct outcome){0};
}

struct kept_failure keep_failure(const struct event *event, const char *text) {
  struct kept_failure kept;
  kept.storage = need(read_failure(&kept.failure, text, event->size));
  return kept;
}

void tally_add(struct tally *tally, enum verdict verdict, uint64_t ns) {
  tally->verdicts[verdict]++;
  if (verdict != NOT_RUN && __builtin_add_overflow(tally->ns, ns, &tally->ns))
    tally->ns = GPUTIME_UNKNOWN;
}
