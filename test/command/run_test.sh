# shellcheck shell=bash
# `gputime run`: arguments, start-up, output, and every way for a program to end.
# shellcheck source=test/command/common.bash
source "$SOURCES/test/command/common.bash"

program=$IMAGES/program

device_passes_arguments_and_environment() {
  GREETING='good day' expect 0 gputime run "$program" arguments 'a b' '' --threads é
  prints '[a b][][--threads][é]'
  warns '^good day absent 1$'
  same "$(ls -A)" ''
}

device_runs_constructors_and_destructors_in_order() {
  expect 0 gputime run "$IMAGES/order"
  prints "$(printf '%s\n' 'constructor 200 has the time' 'constructor 1000' 'constructor, first written' \
    'constructor, second written' main handler 'destructor 1000' 'destructor 200')"
}

device_runs_an_image_with_no_page() {
  ! grep -qaE 'gputime_device_page|__gputime_errno|__gputime_mailbox' "$IMAGES/bare" || fail "it pays for what it does not use"
  expect 7 gputime run "$IMAGES/bare" 5
}

device_takes_every_spelling_of_the_shape() {
  expect 0 gputime run --threads 2 --threads-y=3 -threads-z 4 -blocks=5 --blocks-y 6 --blocks-z 2 "$program" shape
  prints '5 6 2, 2 3 4'
  expect 0 gputime run --threads-x 7 --blocks-x 8 "$program" shape
  prints '8 1 1, 7 1 1'
}

device_status_is_the_or_over_all_threads() {
  expect 1 gputime run "$program" status
  expect 21 gputime run --threads 3 "$program" status
}

device_keeps_lines_whole_and_drops_none() {
  local blocks=264
  ! on_host_threads || blocks=2
  expect 0 gputime run --blocks $blocks --threads 64 "$program" lines 3
  counts '^thread [0-9]+ line [012]$' $((blocks * 64 * 3))
  same "$(sort -u ../out | wc -l)" $((blocks * 64 * 3))
}

# With so little stack, a thread of the CPU target leaves its letters to the mailbox's own thread.
test_a_thread_with_a_small_stack_can_print() {
  expect 0 gputime run --stack 1K --threads 2 "$program" lines 3
  counts '^thread [01] line [012]$' 6
}

device_streams_output_while_the_kernel_runs() {
  gputime run "$program" stop hang >../out &
  local pid=$!
  wait_until test -s ../out
  kill $pid
  wait $pid || true
  prints before
}

device_says_what_printf_cannot_do() {
  expect 0 gputime run "$program" unsupported
  prints 'kept '
  warns 'printf stopped at "%n"'
}

device_exit_ends_every_thread() {
  needs_lanes_to_exit "$program"
  # A limit, so that a failure leaves nothing spinning on the GPU.
  expect 7 gputime run --timeout 60s --threads 2 --blocks 2 "$program" stop exit
  says handler
}

device_exit_keeps_what_other_threads_returned() {
  expect 3 gputime run --blocks 2 "$program" mixed
}

test_a_signal_gets_through_when_nobody_reads() {
  mkfifo pipe
  exec 3<>pipe
  expect 124 timeout -k 100 1 sh -c "exec gputime run '$program' lines 1000000 >pipe"
}

device_reports_how_a_program_died() {
  for how in abort trap fault assert; do
    expect 134 gputime run "$program" stop $how
    prints before
    warns "^gputime: $program: "
  done
  warns 'program.c:[0-9]+: stop: Assertion .strcmp\(how, "assert"\) != 0. failed'
  expect 124 gputime run --timeout 300ms "$program" stop hang
  warns 'timed out after 300 ms'
}

device_realtime_is_the_hosts() {
  local before after seen
  before=$(date +%s%N)
  expect 0 gputime run "$program" clocks
  after=$(date +%s%N) seen=$(sed -n 's/^realtime //p' ../out)
  ((before < seen && seen < after)) || fail "$seen is not between $before and $after"
}

rate_is_near() {
  local rate
  rate=$(sed -n 's/^rate //p' ../out)
  # 100 ppm for the measurement, and room for NTP's steering of the host's clock.
  (((rate > $1 ? rate - $1 : $1 - rate) * 5000 <= $1)) || fail "the rate is $rate, not $1"
}

test_measures_a_missing_or_wrong_rate() {
  expect 0 gputime run --sim hz=25e6,reported=none "$program" clocks
  says '^reported 0$' '^result 0$'
  rate_is_near 25000000
  same "$(wc -l <../err)" 1
  warns 'reports no clock rate'

  expect 0 gputime run --sim hz=100e6,reported=48e6 "$program" clocks
  says '^reported 48000000$'
  rate_is_near 100000000
  same "$(wc -l <../err)" 1
  warns 'reports a clock rate of 48000000 Hz; using the measured'

  expect 0 gputime run --sim hz=27e6,drift_ppm=50 "$program" clocks
  says '^rate 27000000$'
  never_says measured
}

test_an_unknown_rate_is_an_error_and_no_number() {
  expect 0 gputime run --sim reported=none --calibrate off "$program" clocks
  says '^rate 0$' '^result -2$' '^clock -1, time -1, errno 95, nanosleep -1, sleep 3, timespec_get 0, passed 1, now -1$'
  expect 0 gputime test --sim reported=0 --calibrate OFF "$IMAGES/verdicts" --gtest_filter=Pass.Strings
  says '^\[       OK \] Pass.Strings \(unknown\)$'
}

test_compiles_a_source_as_users_save_it() {
  printf '\xef\xbb\xbf#include <stdio.h>\r\nint main(void) { puts(WORD); }\r\n' >'my "file".c'
  mkdir tmp
  TMPDIR=$PWD/tmp expect 0 gputime run --device CPU -D 'WORD="hello"' 'my "file".c'
  prints hello
  same "$(ls -A tmp)" ''
}

test_links_several_sources_and_objects() {
  printf '#include <gputime/test.h>\nint two(void);\nTEST(A, One) { EXPECT_EQ(two(), 2); }\n' >a.c
  printf '#include <gputime/test.h>\nint two(void) { return 2; }\nTEST(B, Two) { EXPECT_EQ(two(), 2); }\n' >b.c
  expect 0 gputime cc --target cpu -c b.c -o b.o
  expect 0 gputime cc --target=cpu -O0 -g -o both a.c b.o -Wall -Werror
  expect 0 gputime test both
  says 'PASSED  \] 2 tests'
}

check_info() {
  expect 0 gputime info --device "$DEVICE"
  says "^$DEVICE:0, " 'reported rate +[0-9]+' 'measured rate +[0-9.]+ Hz' 'drift +[-+][0-9.]+ ppm' 'step +[0-9]' 'offset' 'error bound +[0-9]' skew
}

device_info_describes_the_device() { undisturbed check_info; }

test_info_gives_json_and_says_what_is_missing() {
  CUDA_VISIBLE_DEVICES='' expect 0 gputime info --json
  same "$(jq -r '.unavailable.cuda | type' ../out)" string
  expect 0 gputime info --json --sim hz=25e6,step=4,drift_ppm=-3000,reported=none
  same "$(jq -c '.devices[0] | [.id, .reported_hz, .step_ns, (.measured_hz / 1e4 | floor)]' ../out)" '["cpu:0",0,161,2492]'
}
