/* Any bytes as a trace. One that opens is summarized, and merged with a copy of itself. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "report/trace/merge.h"
#include "report/trace/summary.h"

static const char *new_file(void) { return WORD("/proc/self/fd/%d", memfd_create("trace", 0)); }

static void ignore(void *context, const struct object *event) { (void)context, (void)event; }

/* A merge dies of a date that is none. */
static bool is_dated(const char *path) {
  struct object rest = {0};
  scan_trace(path, ignore, NULL, &rest, NULL);
  const char *base = value_of(&rest, "baseTimeNanoseconds");
  long double ns = strtold(base + (*base == '"'), NULL);
  free_object(&rest);
  return ns >= 0 && ns < LATEST_NS;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const char *paths[2];
  for (int i = 0; i < 2; i++) {
    FILE *file = fopen(paths[i] = paths[i] ?: new_file(), "we");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file)) abort();
  }
  struct digest digest;
  if (digest_trace(&digest, *paths, NULL)) {
    print_digest(&digest);
    print_digest_as_json(&digest);
    if (is_dated(*paths)) merge_traces(&(strings){paths, 2}, "/dev/stdout");
  }
  free_digest(&digest);
  return 0;
}
