#include "plan.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_SEED 99999 /* googletest's. */

/* Matches against the pattern that ends at `end`, going back only to the last star. */
static bool glob_matches(const char *pattern, const char *end, const char *name) {
  for (const char *star = NULL, *resume = NULL; *name;) {
    if (pattern < end && *pattern == '*') {
      star = ++pattern;
      resume = name;
    } else if (pattern < end && (*pattern == '?' || *pattern == *name)) {
      pattern++, name++;
    } else if (star) {
      pattern = star;
      name = ++resume;
    } else {
      return false;
    }
  }
  while (pattern < end && *pattern == '*') pattern++;
  return pattern == end;
}

static bool any_matches(const char *patterns, const char *end, const char *name) {
  for (const char *colon; patterns < end; patterns = colon + 1) {
    colon = memchr(patterns, ':', (size_t)(end - patterns)) ?: end;
    if (glob_matches(patterns, colon, name)) return true;
  }
  return false;
}

bool filter_matches(const char *filter, const char *name) {
  const char *dash = strchrnul(filter, '-');
  return ((*dash && dash == filter) || any_matches(filter, dash, name)) &&
         !(*dash && any_matches(dash + 1, dash + strlen(dash), name));
}

static bool is_disabled(const struct test *test) {
  return after(test->name, "DISABLED_") || after(test->name + test->suite_length, ".DISABLED_");
}

uint64_t plan_seed(const struct plan *plan) {
  return (plan->settings->seed - 1 + (uint64_t)plan->round) % LARGEST_SEED + 1;
}

static int by_keys(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  return memcmp(a->keys, b->keys, sizeof a->keys) ?: (a->id > b->id) - (a->id < b->id);
}

/* An image's tests stay together, so that it is loaded once; and a suite's, as in googletest. */
static void shuffle(struct plan *plan) {
  if (!plan->settings->shuffle || plan->settings->list || !plan->entries.count) return;
  EACH (entry, plan->entries) {
    const char *path = entry->image->path, *name = entry->test->name;
    entry->keys[0] = hash_of(path, strlen(path), plan_seed(plan));
    entry->keys[1] = hash_of(name, (size_t)entry->test->suite_length, plan_seed(plan));
    entry->keys[2] = hash_of(name, strlen(name), plan_seed(plan));
  }
  qsort(plan->entries.at, plan->entries.count, sizeof *plan->entries.at, by_keys);
}

void plan_make(struct plan *plan, const images *images, const struct test_settings *settings) {
  *plan = (struct plan){.settings = settings, .started = time(NULL)};
  size_t runnable = 0;
  EACH (image, *images)
    EACH (test, image->tests) {
      if (!filter_matches(settings->filter, test->name)) continue;
      plan->matched++;
      /* googletest lists disabled tests, and those of every shard. */
      if (!settings->list && is_disabled(test) && !settings->also_disabled)
        plan->disabled++;
      else if (settings->list || runnable++ % settings->shards == settings->shard)
        PUSH(plan->entries,
             (struct entry){.image = image, .test = test, .id = plan->entries.count});
    }
  shuffle(plan);
}

void plan_free(struct plan *plan) {
  EACH (entry, plan->entries) {
    free(entry->outcome.messages);
    free(entry->outcome.output);
  }
  free(plan->entries.at);
  free(plan->stray_failures);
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
  while (end < plan->entries.count && entries[end].image == entries[first].image &&
         entries[end].test->suite_rank == entries[first].test->suite_rank)
    end++;
  return end;
}

size_t plan_image_end(const struct plan *plan, size_t first) {
  size_t end = first;
  while (end < plan->entries.count && plan->entries.at[end].image == plan->entries.at[first].image)
    end++;
  return end;
}

void tally_add(struct tally *tally, enum verdict verdict, uint64_t ns) {
  tally->verdicts[verdict]++;
  if (verdict != NOT_RUN && __builtin_add_overflow(tally->ns, ns, &tally->ns))
    tally->ns = GPUTIME_UNKNOWN;
}
