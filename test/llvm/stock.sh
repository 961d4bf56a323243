# shellcheck shell=bash
# Images that were linked with LLVM's own libc. `./dev llvm` builds them and runs this.

llvm=$IMAGES/llvm

device_its_start_up_tests_pass() {
  local shape=(--blocks-x 2 --blocks-y 2 --blocks-z 2 --threads-x 4 --threads-y 4 --threads-z 4) blocks=8
  [[ -z ${HSA_SIMULATED-} ]] || shape=(--blocks 2 --threads 3) blocks=2
  FRANCE=Paris GERMANY=Berlin expect 0 gputime run "$llvm/startup_args_test" 1 2 3
  expect 0 gputime run "$llvm/init_fini_array_test"
  expect 0 gputime run "${shape[@]}" "$llvm/startup_rpc_test"
  expect 0 gputime run "$llvm/startup_rpc_interface_test"
  expect 0 gputime run --threads 32 --blocks "$blocks" "$llvm/startup_rpc_stream_test"
  for image in "$llvm"/startup_rpc_lane_test_w*; do expect 0 gputime run --threads "${image##*_w}" "$image"; done
}

device_its_time_tests_pass() {
  for name in clock clock_gettime mktime nanosleep strftime timespec_get; do
    expect 0 gputime run "$llvm/${name}_test"
    warns 'PASS: [1-9][0-9]*  FAIL: 0'
  done
}

device_output_is_served() {
  local line
  line=$(printf -- '-%.0s' {1..199})
  expect 0 gputime run "$llvm/program" print
  prints "-1 1099511627776 c  2.50 one   7 $line|th 0x10%"$'\n'"$line"
  same "$(cat ../err)" 242
  expect 0 gputime run --blocks 3 --threads 70 "$llvm/program" many lanes
  counts '^many lanes$' 210
}

device_exit_and_abort_are_served() {
  expect 7 gputime run "$llvm/program" exit
  prints goodbye
  expect 134 gputime run "$llvm/program" abort
}

device_the_heap_is_served() {
  expect 0 gputime run "$llvm/program" heap
  expect 1 gputime run --heap 100M "$llvm/program" heap
}

device_other_requests_are_refused_by_name() {
  refuses 'asks the host for fopen' gputime run "$llvm/program" open
}

# LLVM takes an AMD GPU's counter to run at 100 MHz unless it is told, and would sleep 370 ms.
device_it_gets_the_clock_rate() {
  HSA_SIM_HZ=27e6 expect 0 gputime run "$llvm/program" sleep
  says '^1[0-9][0-9]$'
}
