# shellcheck shell=bash
# Bad input gets status 125 and one line that names it, its cause and its cure.

device_refuses_what_is_no_image() {
  : >empty
  echo hello >text
  head -c 1500 "$IMAGES/program" >short
  head -c -1 "$IMAGES/program" >nearly
  cp "$IMAGES/program" foreign && printf '\x08\x00' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
  for command in run test; do
    refuses 'missing: No such file.*; check the path' gputime $command missing
    refuses 'missing.c: No such file' gputime $command missing.c
    refuses 'empty: the file is empty; ' gputime $command empty
    refuses 'text: neither an ELF image.*; build one' gputime $command text
    refuses 'short: .*truncated.*; build or copy it again' gputime $command short
    refuses 'nearly: .*truncated' gputime $command nearly
    refuses 'foreign: .*another machine' gputime $command foreign
    refuses 'bash: it has no _start kernel' gputime $command "$BASH"
    refuses '/dev/zero: not a file' gputime $command /dev/zero
  done
  refuses 'program: it has no tests' gputime test "$IMAGES/program"
  mkdir folder
  refuses 'folder: no tests were found' gputime test folder
}

device_refuses_an_image_for_another_gpu() {
  [[ $TARGET == sm_90 ]] || skip "this needs an sm_90 GPU"
  refuses 'bare: it was built for sm_80, and this GPU is sm_90a; rebuild' gputime run "$IMAGES/../sm_80/bare" 1
}

device_refuses_an_impossible_grid() {
  refuses '--threads-x 1025 is more than' gputime run --threads 1025 "$IMAGES/program"
  refuses '--threads makes 2048 in a block' gputime test --threads 64 --threads-y 32 "$IMAGES/verdicts"
  refuses '--blocks: "0" will not do' gputime run --blocks 0 "$IMAGES/program"
  refuses '--blocks makes more than' gputime run --blocks 2000000000 --blocks-y 60000 "$IMAGES/program"
  refuses "$DEVICE:99: no such device" gputime run --device "$DEVICE:99" "$IMAGES/program"
}

test_refuses_bad_flags() {
  local image=$IMAGES/verdicts
  refuses 'no command' gputime
  refuses 'walk: no such command' gputime walk
  refuses 'no image or source' gputime test
  refuses '--bogus: .*no such flag' gputime test "$image" --bogus
  refuses '--timeout: needs a value' gputime test "$image" --timeout
  refuses '--timeout: "5" is not a duration; give a number with its unit' gputime test --timeout 5 "$image"
  refuses '--threads: "2x"' gputime run --threads 2x "$image"
  refuses '--device: "gpu"' gputime run --device gpu "$image"
  refuses '--sim: hz=5 ' gputime run --sim hz=5 "$image"
  refuses '--sim: "speed" is no setting' gputime run --sim speed=5 "$image"
  refuses '--sim: only the CPU' gputime run --sim hz=1e6 --device cuda "$image"
  refuses '--gtest_output: "yaml"' gputime test --gtest_output=yaml "$image"
  refuses '/dev/null/r.xml: ' gputime test --gtest_output=xml:/dev/null/r.xml "$image"
  GTEST_REPEAT=often refuses 'GTEST_REPEAT: "often"' gputime test "$image"
  GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=2 refuses 'GTEST_SHARD_INDEX' gputime test "$image"
  refuses '--target: "sm90"' gputime cc --target sm90 -o x "$SOURCES/examples/timing_test.c"
  refuses 'add -o IMAGE' gputime cc --target cpu "$SOURCES/examples/timing_test.c"
}

test_never_falls_back_to_the_cpu() {
  export CUDA_VISIBLE_DEVICES='' ROCR_VISIBLE_DEVICES=''
  for kind in cuda hsa; do
    refuses "$kind:0: " gputime test --device $kind "$SOURCES/examples/timing_test.c"
    refuses "built for cpu, and this run is on $kind" gputime test --device $kind "$IMAGES/verdicts"
    refuses "--device $kind: " gputime info --device $kind
  done
}

test_names_a_source_that_does_not_compile() {
  echo 'int main(void) { return x; }' >broken.c
  expect 125 gputime run --device cpu broken.c
  warns "undeclared identifier 'x'" '^gputime: broken.c: could not be compiled for cpu'
  GPUTIME_CLANG=/no/clang refuses '/no/clang: No such file.*install clang' gputime run --device cpu broken.c
}

test_has_help_and_a_version() {
  expect 0 gputime --version
  says '^gputime [0-9]+\.[0-9]+\.[0-9]+$'
  for command in '' cc run test info; do
    expect 0 gputime $command --help
    says 'gputime test '
  done
}
