# shellcheck shell=bash
# What large traces take. A sanitizer would need more memory than these allow.

# 300,000 spans take 21 MB here, and each command has 16 MB more than that to run in.
test_large_traces_take_little_memory() {
  awk 'BEGIN { printf "["; for (i = 0; i < 300000; i++)
    printf "{\"ph\":\"X\",\"name\":\"load\",\"pid\":1,\"tid\":%d,\"ts\":%d.125,\"dur\":0.5},\n", i % 999, i; print "]" }' >large.json
  ulimit -d 37000
  expect 0 gputime trace merge large.json -o merged.json
  expect 0 gputime trace summary merged.json
  says ' 300000 +150000.000 '
}

test_a_span_takes_at_most_80_bytes() {
  cat >many_test.c <<'END'
#include <gputime/span.h>
#include <gputime/test.h>
TEST(Many, Spans, .blocks = 20, .threads = 4) {
  GPUTIME_TRACK(track, 1000);
  for (int i = 0; i < 1000; i++) { GPUTIME_SPAN(track, i % 2 ? "load" : "multiply"); }
}
END
  expect 0 gputime test --device cpu --trace trace.json many_test.c
  (($(stat -c %s trace.json) <= 80 * 80000)) || fail "80,000 spans took $(stat -c %s trace.json) bytes"
  expect 0 gputime trace summary trace.json
  counts '^span +40000 ' 2
}
