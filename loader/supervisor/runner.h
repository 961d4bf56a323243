/* The test runner. */
#ifndef GPUTIME_RUNNER_H
#define GPUTIME_RUNNER_H

#include "image/image.h"
#include "worker/runtime.h"

typedef LIST(struct image) images;

struct test_settings {
  struct device_choice device;
  uint64_t timeout_ns;
  const char *filter;
  long repeat; /* Negative is for ever. */
  uint64_t seed;
  bool list, shuffle, fail_fast, brief, color, also_disabled;
  uint64_t shard, shards;
  const char *xml_path, *json_path;
  strings rerun_flags; /* Those of the user's flags that a rerun needs. */
};

/* Lists or runs the tests. Returns the exit status. */
int run_tests(const images *images, const struct test_settings *settings);

#endif
