# shellcheck shell=bash
# A time limit measures the test, and nothing else.

build() {
  printf '#include <stdio.h>\n#include <unistd.h>\n#include <gputime/test.h>\n%s\n' "$1" >a.c
  expect 0 gputime cc --target cpu -o a a.c
}

test_time_spent_stopped_does_not_count() {
  build 'TEST(A, B) { for (int i = 0; i < 30; i++) usleep(10000); }'
  gputime test --timeout 1500ms a >../out &
  local pid=$! worker
  until grep -q RUN ../out; do sleep 0.01; done
  worker=$(cat "/proc/$pid/task/$pid/children")
  kill -STOP $pid "${worker% }" && sleep 2 && kill -CONT $pid "${worker% }"
  wait $pid || fail "it timed out"
}

test_a_slow_reader_fails_no_test() {
  build 'TEST(A, B) { for (int i = 0; i < 3000; i++) printf("%0999d\n", i); }'
  expect 0 bash -c 'set -o pipefail; gputime test --timeout 1500ms a | { sleep 2; cat; }'
  counts '^[0-9]{999}$' 3000
  says 'OK \] A.B \([0-9.]+ [mu]s\)'
}

test_a_slow_reader_prolongs_no_hang() {
  build 'TEST(A, B) { for (;;) printf("%0999d\n", 0), usleep(50); } TEST(A, C) { puts("next"); }'
  expect 1 bash -c 'set -o pipefail; gputime test --timeout 1s a | { sleep 2.5; cat; }'
  says 'FAILED  \] A.B \(1(\.[0-9]+)? s\)' '^next$' 'OK \] A.C'
}

test_constructors_and_destructors_have_the_limit_too() {
  for kind in constructor destructor; do
    build "__attribute__(($kind)) static void f(void) { for (;;) usleep(1000); } TEST(A, B) {}"
    expect 1 timeout 20 gputime test --timeout 1s a
    says "A $kind timed out after 1 s"
  done
}
