# shellcheck shell=bash
# `gputime test`: verdicts, isolation and googletest's protocol.
# shellcheck source=test/command/common.bash
source "$SOURCES/test/command/common.bash"

verdicts=$IMAGES/verdicts
time='\([0-9.]+ (ns|us|ms|s)\)$'

# times_of VERDICT [NAME]: the times on those lines in nanoseconds, the longest first.
times_of() {
  sed -nE "s/^\[ *($1) *\] ${2:-[^ ]+} \((.*)\)$/\2/p" ../out |
    awk '{ printf "%.0f\n", $1 * ($2 == "s" ? 1e9 : $2 == "ms" ? 1e6 : $2 == "us" ? 1e3 : 1) }' | sort -rn
}

check_verdicts() {
  same "$(head -n 1 ../out | cut -d : -f 1)" "[  DEVICE  ] $DEVICE"
  same "$(names FAILED)" 'Fail.EveryForm Fail.InAGrid Counter.FailsInTearDown Broken.SkipsItsBody'
  says "^\[       OK \] Pass.Numbers $time" "^\[  FAILED  \] Fail.EveryForm $time" "^\[  FAILED  \] Fail.InAGrid $time" \
    "^\[  SKIPPED \] Other.Skips $time" '^\[       OK \] Counter.SeesSetUp' \
    'verdicts.c:[0-9]+: Failure$' '^  three$' '^    Which is: 3$' '^Expected: \(three\) <= \(-2\), actual: 3 vs -2$' \
    '^Value of: three == 5$' 'Which is: 1.000001$' 'exceeds 2, where' '^by request$' '^no reason$' '^in set-up$' '^in tear-down$' \
    '^\.\.\. and 2555 more failures$' 'YOU HAVE 1 DISABLED TEST' '^ 4 FAILED TESTS$'
  same "$(times_of SLOWEST)" "$(times_of 'OK|FAILED|SKIPPED' | sed -n 1,3p)"
  local slept_ns run_ns
  slept_ns=$(times_of OK Pass.Sleeps) run_ns=$(times_of '=+' '.* ran.')
  ((slept_ns >= 20000000 && slept_ns <= run_ns)) || fail "a sleep of 20 ms took $slept_ns ns, of $run_ns"
  counts ': Failure in block [0-9]+, thread \([0-9]*[13579], [01], 0\)$' 5
  never_says $'not reached|\e'
}

check_each_verdict() {
  expect 1 gputime test "$verdicts"
  check_verdicts
  same "$(names OK)" 'Pass.Numbers Pass.Strings Pass.Sleeps Counter.SeesSetUp'
}

device_gives_each_verdict_with_its_time() { undisturbed check_each_verdict; }

device_the_same_header_works_in_cuda() {
  [[ -f $IMAGES/dialect ]] || skip "there is no CUDA image for this target"
  expect 1 gputime test "$IMAGES/dialect"
  check_verdicts
  says '^\[       OK \] Cuda.CallsDeviceFunctions' '^\[       OK \] ByteCell.IsAFixture' "^from CUDA's own printf$"
  printf '#include <gputime/test.h>\nTEST(A, B, .threads = 2) { EXPECT_LT(threadIdx.x, 2); }\n' >one.cu
  expect 0 gputime test one.cu
}

# ROUNDS=20 repeats it.
device_blames_exactly_the_tests_that_die() {
  for _ in $(seq "${ROUNDS:-1}"); do
    with_enough_time limited test "$IMAGES/crashes" "$verdicts" --gtest_filter='Mixed.*:Shape.*:Pass.Strings'
    same "$status" 1
    same "$(names FAILED)" 'Mixed.Traps Mixed.StoresBadly Mixed.LoadsBadly Mixed.Aborts Mixed.Exits Mixed.Hangs Shape.IsImpossible'
    same "$(names OK)" 'Mixed.Passes1 Mixed.Passes2 Mixed.Passes3 Mixed.Passes4 Mixed.Passes5 Shape.IsFine Pass.Strings'
    says '^last words$' '^hanging$' 'abort\(\) was called' 'exit\(0\) was called' "timed out after $limit_s s" \
      "FAILED  \] Mixed.Traps $time" 'could not be launched: --threads-x 5000'
    counts DEVICE 1
  done
}

test_blames_a_constructor_once() {
  printf '#include <gputime/test.h>\n__attribute__((constructor)) static void f(void) { gputime_now_ns(); __builtin_trap(); }\nTEST(A, B) {}\nTEST(A, C) {}\n' >bad.c
  expect 1 gputime test bad.c "$verdicts" --gtest_filter='A.*:Pass.Strings'
  same "$(names FAILED), $(names OK)" 'A.B A.C, Pass.Strings'
  says 'A constructor stopped: '
}

test_failures_outside_tests_are_no_tests_fault() {
  for kind in constructor destructor; do
    printf '#include <gputime/test.h>\n__attribute__((%s)) static void f(void) { FAIL("early or late"); }\nTEST(A, B) {}\n' $kind >bad.c
    expect 1 gputime test --device cpu bad.c --gtest_output=xml:r.xml
    says 'OK \] A.B' 'FAILED  \] A constructor or a destructor'
    same "$(xmllint --xpath 'concat(/testsuites/@failures, contains(//failure, "early or late"))' r.xml)" 1true
  done
}

test_a_thread_skips_only_its_own_body() {
  cat >skip.c <<'END'
#include <gputime/test.h>
struct F { int unused; };
TEST_SETUP(F) { if (gputime_thread_index() < 3) GTEST_SKIP(); }
TEST_TEARDOWN(F) {}
TEST_F(F, Grid, .blocks = 200) { FAIL(); }
END
  expect 1 gputime test --device cpu --cflag=-Wshadow --cflag=-Werror skip.c
  says 'and 192 more failures'
}

test_a_test_knows_its_own_file() {
  mkdir 'work@2'
  printf '#include <gputime/test.h>\nTEST(A, B) { __builtin_trap(); }\n' >'work@2/in it.h'
  printf '#include "work@2/in it.h"\nint main(void) {}\n' >a.c
  expect 0 gputime cc --target cpu -c a.c
  expect 0 gputime cc --target cpu -o a a.o -lm
  expect 1 gputime run a --gtest_filter=A.B --gtest_print_time=0
  says 'work@2/in it.h:2: Failure'
}

device_an_interrupt_leaves_a_report_and_no_process() {
  gputime test "$IMAGES/crashes" --gtest_filter='*.Passes1:*.Hangs:*.Passes5' --gtest_output=json:r.json >../out &
  local pid=$! worker status=0
  wait_until grep -qs hanging ../out
  worker=$(worker_of $pid)
  kill -TERM $pid
  wait $pid || status=$?
  same $status 143
  [[ ! -e /proc/$worker ]] || fail "the worker lives on"
  same "$(grep -v '"reason"' r.json | grep -oE 'COMPLETED|SUPPRESSED|interrupted' | xargs)" 'COMPLETED COMPLETED interrupted SUPPRESSED'
}

test_lists_with_no_device() {
  local image
  for image in "$GPUTIME_PREFIX"/images/*/verdicts "$SOURCES/test/command/fixtures/verdicts.c"; do
    CUDA_VISIBLE_DEVICES='' expect 0 gputime test --gtest_list_tests "$image" --gtest_filter='Pass.*:Other.*'
    prints $'Pass.\n  Numbers\n  Strings\n  Sleeps\nOther.\n  Skips\n  DISABLED_Fails'
    same "$(cat ../err)" ''
  done
}

device_filters_repeats_and_stops_early() {
  expect 0 gputime run "$verdicts" --gtest_filter='P?ss.*-*Sleeps' --gtest_repeat=2
  same "$(names OK)" 'Pass.Numbers Pass.Strings Pass.Numbers Pass.Strings'
  GTEST_FILTER='*Fails' GTEST_ALSO_RUN_DISABLED_TESTS=1 expect 1 gputime test "$verdicts"
  same "$(names FAILED)" Other.DISABLED_Fails
  expect 1 gputime test --gtest_fail_fast --gtest_repeat=-1 --gtest_brief "$verdicts"
  same "$(names FAILED), $(names OK)" 'Fail.EveryForm, '
  says 'NOT RUN \] 5 tests'
  expect 0 gputime test "$verdicts" --gtest_filter=Nothing
  warns 'the filter "Nothing" matches no test'
}

test_a_run_of_no_rounds_says_so() {
  expect 0 gputime test "$verdicts" --gtest_repeat=0
  warns 'no test has run, because --gtest_repeat'
  refuses 'repeat=0 runs no test' gputime test "$verdicts" --gtest_repeat=0 --gtest_fail_if_no_test_selected
}

test_shuffles_by_seed() {
  local orders=()
  for seed in 1 2 3 1; do
    expect 1 gputime test "$verdicts" --gtest_shuffle --gtest_random_seed=$seed
    says "with a seed of $seed "
    orders+=("$(sed -n 's/^\[ RUN *\] //p' ../out | xargs)")
    same "$(xargs -n 1 <<<"${orders[-1]}" | sort -u | wc -l)" 9
  done
  same "${orders[3]}" "${orders[0]}"
  same "$(printf '%s\n' "${orders[@]}" | sort -u | wc -l)" 3
}

test_reports_are_well_formed() {
  cp "$verdicts" $'<&"\xff'
  expect 1 gputime test $'<&"\xff' --gtest_output=xml:new/r.xml
  same "$(xmllint --xpath 'concat(/testsuites/@tests, " ", count(//testcase[failure]), " ", count(//skipped), " ", //testcase/@status)' new/r.xml)" '9 4 1 run'
  same "$(xmllint --xpath '//testcase[@name="Sleeps"]/@time >= 0.02' new/r.xml)" true
  grep -qF ']]>&\"\xFF\x01é' <(xmllint --xpath 'string(//failure[6])' new/r.xml) || fail "the message was changed"
  GTEST_OUTPUT=json:folder/ expect 1 gputime test "$verdicts"
  same "$(jq -c '[.tests, .failures, .testsuites[1].testsuite[0].classname]' folder/verdicts.json)" '[9,4,"Fail"]'
}

test_the_rerun_command_works() {
  cp "$verdicts" "it's here"
  expect 1 gputime test "it's here" --sim hz=1e6 --gtest_shuffle
  expect 1 bash -c "$(tail -n 1 ../out)"
  counts '^\[ RUN' 1
}

test_colour_and_progress_are_for_terminals() {
  local command="gputime test '$verdicts' --gtest_filter=Pass.Strings"
  TERM=xterm NO_COLOR='' expect 0 script -qec "$command" /dev/null
  says $'\e\\[0;32m' 'test 1 of 1, 0 failed'
  TERM=xterm NO_COLOR=1 expect 0 script -qec "$command" /dev/null
  never_says $'\e\\[0;3'
  expect 0 bash -c "$command --gtest_color=yes"
  says $'\e\\[0;32m'
}

test_searches_folders() {
  mkdir -p suite/deeper
  for name in A B C; do printf '#include <gputime/test.h>\nTEST(%s, Passes) { EXPECT_EQ(1, 1); }\n' $name >suite/deeper/$name.c; done
  echo 'int helper(void);' >suite/helper.c
  cp "$IMAGES/program" "$IMAGES/timing_test" "$BASH" suite
  expect 0 gputime test suite --gtest_filter=-Clock.*
  same "$(names OK)" 'Sleep.LastsAsLongAsAsked Deadline.EndsASpinWait A.Passes B.Passes C.Passes'
}

device_loses_nothing_of_100_mb() {
  local last=99999
  [[ -z ${HSA_SIMULATED-} ]] || last=9999
  expect 1 gputime test --timeout 800s "$IMAGES/flood" --gtest_output=xml:r.xml
  same "$(grep -E '^[0-9]+$' ../out | cksum)" "$(seq -f %0999.0f 0 $last | cksum)"
  (($(stat -c %s r.xml) < 200000)) || fail "the report holds too much"
  grep -q "0$last\$" r.xml || fail "the report lacks the last line"
}
