# shellcheck shell=bash
# What Bazel, editors and MPI launchers expect of a googletest program.

verdicts=$IMAGES/verdicts

test_bazels_variables_are_heeded() {
  export TESTBRIDGE_TEST_ONLY='Fail.*:Pass.Strings' XML_OUTPUT_FILE=$PWD/test.xml TEST_PREMATURE_EXIT_FILE=unfinished
  TESTBRIDGE_TEST_RUNNER_FAIL_FAST=1 expect 1 gputime test "$verdicts"
  counts '^\[ RUN' 2
  same "$(ls) $(xmllint --xpath 'string(/testsuites/@failures)' test.xml)" 'test.xml 1'
  TEST_TOTAL_SHARDS=3 TEST_SHARD_INDEX=0 TEST_SHARD_STATUS_FILE=sharded expect 0 gputime run "$verdicts"
  counts '^\[ RUN' 1
  [[ -e sharded ]] || fail "there is no status file"
  expect 0 gputime test "$verdicts" --gtest_filter=Pass.Numbers
}

test_flag_files_are_read_as_people_save_them() {
  printf '\xef\xbb\xbf--gtest_filter=Pass.Strings \r\n\r\n\t--gtest_repeat=3\r\n--gtest_output=json:a b.json' >'my flags'
  expect 0 gputime test '--gtest_flagfile=my flags' --gtest_repeat=2 "$verdicts"
  counts '^\[ RUN' 2
  [[ -s 'a b.json' ]] || fail "there is no report"
  expect 0 gputime run "$verdicts" '--gtest_flagfile=my flags'
  counts '^\[ RUN' 3
  GTEST_FLAGFILE='my flags' expect 0 gputime test "$verdicts"
  counts '^\[ RUN' 3
  refuses 'missing: No such file' gputime test --gtest_flagfile=missing "$verdicts"
  echo 'Pass.Strings' >bad
  refuses 'bad: "Pass.Strings" is no flag' gputime test --gtest_flagfile=bad "$verdicts"
}

test_every_flag_of_googletests_is_accepted() {
  expect 0 gputime test "$verdicts" --gtest_filter=Pass.Strings --gtest_death_test_style=threadsafe \
    --gtest_death_test_use_fork --gtest_install_failure_signal_handler=0 --gtest_print_utf8=0 \
    --gtest_recreate_environments_when_repeating --gtest_show_internal_stack_frames --gtest_stack_trace_depth=0 \
    --gtest_throw_on_failure=0 --gtest_fail_if_no_test_linked --gtest_fail_if_no_test_selected \
    --gtest_shuffle --gtest_random_seed=100001 --gtest_print_time=0 --gtest_output=
  says '^\[       OK \] Pass.Strings$' 'a seed of 2 '
}

test_editors_get_whole_milliseconds() {
  for flag in --gtest_color=no --gtest_catch_exceptions=1 --gtest_break_on_failure=0 --gtest_print_time; do
    expect 1 gputime test "$verdicts" --gtest_filter='Pass.S*:Other.Skips:Broken.*' $flag
    says '^\[       OK \] Pass.Strings \([0-9]+ ms\)$' 'Pass.Sleeps \([0-9]{2,} ms\)$' 'SKIPPED \] Other.Skips \([0-9]+ ms\)$' \
      'FAILED  \] Broken.SkipsItsBody \([0-9]+ ms\)$' 'from Pass \([0-9]+ ms total\)$' 'ran. \([0-9]+ ms total\)$'
  done
}

test_each_launchers_ranks_are_known() {
  for variables in 'FLUX_TASK_RANK=4 FLUX_JOB_SIZE=9 FLUX_TASK_LOCAL_ID=1' 'PALS_RANKID=4 PMI_SIZE=9 PALS_LOCAL_RANKID=0' \
    'PALS_RANKID=4 PALS_WORLD_SIZE=9' 'PMI_RANK=4 PMI_SIZE=9 PMI_LOCAL_RANK=3'; do
    # shellcheck disable=SC2086 # Several words.
    expect 1 env SLURM_PROCID=0 SLURM_NTASKS=2 $variables gputime test --shard-by-rank "$verdicts"
    says 'shard 5 of 9'
  done
  PALS_RANKID=4 refuses 'PMI_SIZE is not set' gputime test --shard-by-rank "$verdicts"
}

test_a_batch_script_is_no_rank() {
  export SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_NTASKS=9
  refuses 'put srun before gputime' gputime test --shard-by-rank "$verdicts"
  SLURM_STEP_ID=4294967290 refuses 'put srun before gputime' gputime test --shard-by-rank "$verdicts"
  SLURM_STEP_ID=0 expect 0 gputime test --shard-by-rank "$verdicts"
  SLURM_NTASKS=1 expect 1 gputime test --shard-by-rank "$verdicts"
}
