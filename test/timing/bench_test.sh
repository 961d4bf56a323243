# shellcheck shell=bash
# BENCH and `gputime bench`. A busy machine makes anything slower, so times are only bounded below.
# shellcheck source=test/timing/common.bash
source "$SOURCES/test/timing/common.bash"

image=$IMAGES/benchmarks

device_table_gives_nanoseconds_and_cycles() {
  expect 0 gputime bench --gtest_filter='Good.*' "$image"
  says 'median +minimum +95th pct +spread' '^Good.Spin +ns( +[0-9]{5,}){3} +[0-9.]+% +1  [0-9]+ x [0-9]+$' \
    '^Good.SpinInAGrid +ns .*% +4  '
  counts '^ +cycles( +[0-9.]+){4}%$' 3
}

device_tests_and_benchmarks_stay_apart() {
  expect 0 gputime test "$image"
  says 'PASSED  \] 1 test'
  expect 0 gputime bench --gtest_list_tests --gtest_filter='Good.S*' "$image"
  prints $'Good.\n  Spin\n  SpinInAGrid'
  refuses 'no benchmarks' gputime bench "$IMAGES/timing_test"
  refuses 'gputime bench' gputime test "$IMAGES/math_bench"
  refuses '--gtest_filter' gputime bench --gtest_filter=None "$image"
}

device_a_bad_benchmark_gives_no_figure_and_the_next_runs() {
  expect 1 gputime bench --gtest_filter='-Good.*' "$image"
  warns 'from the device' 'benchmarks.c:[0-9]+: Failure' 'one BENCH_LOOP' 'stopped .*: abort' 'Bad.Aborts failed' \
    '--threads-x 2048' 'not today' 'Last.Skips was skipped' 'Bad.Breaks failed' 'Bad.Nests failed'
  counts ' ns ' 1
  says '^Last.Runs'
  expect 1 gputime bench --timeout 200ms --gtest_also_run_disabled_tests --gtest_filter='*Hangs' "$image"
  warns 'benchmark timed out after 200 ms; --timeout' 'Hangs failed'
}

test_an_image_that_stops_is_named_and_the_next_runs() {
  for when in constructor destructor; do
    cat >"$when.c" <<END
#include <stdlib.h>
#include <gputime/test.h>
__attribute__(($when)) static void stop(void) { abort(); }
BENCH(Last, Runs) { BENCH_LOOP BENCH_KEEP(gputime_now_ns()); }
END
    expect 0 gputime cc --target cpu -o "$when" "$when.c"
  done
  expect 1 gputime bench --gtest_filter=Last.Runs constructor destructor "$image"
  warns '^constructor.c:4: Failure' '^A constructor stopped: abort' '^destructor: Failure' '^A destructor stopped: abort'
  counts '^Last.Runs' 2
}

device_json_is_google_benchmarks() {
  expect 1 gputime bench --json --gtest_filter='Good.Spin:Bad.Asserts' "$image"
  holds ../out '.context | .date and .executable and .device'
  holds ../out '.benchmarks | all(.run_name == "Good.Spin" and .time_unit == "ns" and .real_time == .cpu_time)'
  holds ../out '.benchmarks | map(select(.run_type == "iteration")) | length == .[0].repetitions and length >= 5'
  holds ../out '.benchmarks | map(.aggregate_name // empty) == ["median", "min", "p95", "mean", "stddev", "cv"]'
  holds ../out '.benchmarks | (map(select(.run_type == "iteration").real_time) | min) == .[-5].real_time'
}

test_json_keeps_the_figures_from_before_an_error() {
  cp "$image" foreign
  printf '\143' | dd of=foreign bs=1 seek=7 conv=notrunc status=none # No system has this OS ABI.
  expect 125 gputime bench --json --gtest_filter=Last.Runs "$image" foreign
  warns '^gputime: foreign: '
  holds ../out '.benchmarks | map(select(.aggregate_name == "median").run_name) == ["Last.Runs"]'
}

# Each iteration waits 50 us.
test_coarse_and_narrow_counters_never_read_short() {
  for sim in hz=1e9 hz=1e9,step=1024,cycle_hz=2e9 hz=25e6,reported=none,cycle_bits=20,cycle_hz=2.5e9 hz=32768; do
    expect 0 gputime bench --json --sim "$sim" --gtest_filter='Good.Spin*' "$image"
    holds ../out '.benchmarks | map(select(.aggregate_name == "median").real_time > 49000) == [true, true]'
  done
  refuses '--calibrate off' gputime bench --json --sim hz=1e9,reported=none --calibrate off "$image"
}

# Each launch takes 100 ms, so ten fill the second that sampling may take.
test_a_long_set_up_makes_for_fewer_samples() {
  expect 0 gputime bench --gtest_also_run_disabled_tests --gtest_filter='*LongSetUp' "$image"
  says ' ([5-9]|10) x [0-9]+$'
}

# One iteration lasts a whole sample, but to start 128 host threads takes about as long.
test_the_start_of_a_grid_is_spread_over_many_iterations() {
  expect 0 gputime bench --json --gtest_also_run_disabled_tests --gtest_filter='*ManyThreads' "$image"
  holds ../out '.benchmarks[0].iterations > 1'
}

test_kept_work_survives_the_compiler() {
  expect 0 gputime cc --target cpu -fno-lto -S -o - "$SOURCES/examples/math_bench.c"
  (($(grep -cE '^\s+u?divq?\s' ../out) >= 17)) || fail "a division was hoisted or dropped"
}

test_benchmarks_build_for_amd() {
  for gpu in gfx90a gfx1100; do
    expect 0 gputime cc --target "$gpu" -Wall -Wextra -Werror -o image "$SOURCES/test/timing/fixtures/benchmarks.c"
    expect 0 gputime bench --gtest_list_tests image
    says SpinInAGrid
  done
}
