# shellcheck shell=bash
# Reports agree with the status, and no output destroys a file.

verdicts=$IMAGES/verdicts

xpath() { same "$(xmllint --xpath "$2" "$1")" "$3"; }

test_each_failure_is_an_element_with_its_fields() {
  expect 1 gputime test "$verdicts" --gtest_output=xml:r.xml
  xpath r.xml 'count(//testcase[@name="EveryForm"]/failure)' 8
  xpath r.xml 'concat(//failure/@operand1, " ", //failure/@value1, " ", //failure/@line)' 'three 3 33'
  xpath r.xml 'concat(count(//failure[@thread mod 2 = 1]), " ", //@more_failures)' '5 2555'
  xpath r.xml '//failure[1]/@message = //failure[1]' true
  expect 1 gputime test "$verdicts" --gtest_output=json:r.json
  same "$(jq -c '.testsuites[1].testsuite[0].failures[6] | [.line, .reason, (.failure | test("Failure\nFailed\nby request"))]' r.json)" \
    '[39,"by request",true]'
}

test_a_run_that_cannot_start_reports_why() {
  local cause arguments
  echo 'int x = y;' >broken.c
  while IFS='|' read -r cause arguments; do
    expect 0 gputime test "$verdicts" --gtest_filter=Pass.Strings --gtest_output=xml:r.xml
    # shellcheck disable=SC2086 # Several words.
    expect 125 gputime $arguments --gtest_output=xml:r.xml
    xpath r.xml "concat(/testsuites/@errors, contains(//testcase/error, '$cause'))" 1true
  done <<END
no such device|test --device cpu:3 $verdicts
No such file|test missing
No such file|run missing
could not be compiled|test --device cpu broken.c
no such flag|test $verdicts --bogus
matches no enabled test|test $verdicts --gtest_filter=None --gtest_fail_if_no_test_selected
END
  expect 125 gputime test --timeout 5 --gtest_output xml:apart.xml "$verdicts"
  xpath apart.xml 'string(/testsuites/@errors)' 1
  GTEST_OUTPUT=json:r.json expect 125 gputime test --timeout 5 "$verdicts"
  same "$(jq -c '[.errors, (.testsuites[0].testsuite[0].failures[0].failure | test("--timeout"))]' r.json)" '[1,true]'
}

test_runs_that_share_a_folder_keep_their_reports() {
  mkdir suite && cp "$verdicts" suite
  for index in 0 1; do
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$index expect 1 gputime test "$verdicts" --gtest_output=xml:r/
  done
  expect 1 gputime test suite/ --gtest_output=xml:r
  (cd suite && gputime test . --gtest_output=xml:../r/ >/dev/null) || true
  same "$(cd r && echo *)" 'suite.xml suite_1.xml verdicts.xml verdicts_1.xml'
}

test_no_output_replaces_another_kind_of_file() {
  printf '#include <gputime/test.h>\nTEST(A, B) {}\n' | tee a.c >b.c
  echo '{"name": "mine", "traceEvents": []}' >mine.json
  expect 0 gputime cc --target cpu -c b.c
  cksum ./* >../sums
  refuses 'a.c: it is an input' gputime cc --target cpu -o a.c a.c
  refuses 'a.c: it is not an image' gputime cc --target cpu -c -oa.c b.c
  refuses 'b.o: it is an input' gputime cc --target cpu -o ./b.o b.o
  refuses 'a.c: it is not an image' gputime cc --target cpu -o ./*.c
  refuses 'a.c: it is not an image' gputime cc --target cpu -E -o a.c b.c
  refuses 'mine.json: it is not an image' gputime cc --target cpu -o mine.json a.c
  refuses 'a.c: it is not a test report' gputime test --gtest_output=xml:a.c a.c
  refuses 'mine.json: it is not a test report' gputime test --gtest_output=json:mine.json "$verdicts"
  refuses 'mine.json: it is not a trace' gputime test --trace mine.json "$verdicts"
  expect 0 diff ../sums <(cksum ./*)
  refuses 'both: other output goes there too' gputime test --trace both --gtest_output=json:both "$verdicts"
}

test_a_report_on_a_standard_stream_keeps_the_log() {
  echo earlier >log
  gputime test "$verdicts" --gtest_filter=Pass.Strings --gtest_output=xml:/dev/stdout >>log
  same "$(grep -cE '^earlier$|OK \] Pass.Strings|^</testsuites>' log)" 3
}

test_a_main_that_fails_leaves_no_green_report() {
  printf '#include <gputime/test.h>\nTEST(A, B) {} int main(int argc, char **) { return argc - 1; }\n' >a.c
  export GTEST_OUTPUT=xml:r.xml
  expect 0 gputime run --device cpu a.c
  expect 2 gputime run --device cpu a.c one two
  xpath r.xml "concat(/testsuites/@errors, contains(//testcase/error, 'main has failed'))" 1true
}

test_a_closed_stream_spoils_no_file() {
  printf '#include <stdio.h>\n#include <gputime/test.h>\nTEST(A, B) { fputs("hello\\n", stderr); }\n' >a.c
  expect 0 gputime cc --target cpu -o a a.c
  expect 125 bash -c 'gputime test --trace 1.json --gtest_output=json:r.json a >&- <&-'
  same "$(jq .errors r.json)" 1
  expect 0 bash -c 'gputime test --trace 2.json a 2>&-'
  expect 0 jq . 1.json 2.json
}

device_exit_keeps_what_was_returned_while_others_run() {
  expect 3 gputime run --blocks 3 "$IMAGES/late_exit"
}
