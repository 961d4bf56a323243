# shellcheck shell=bash
# The command on the real ROCr, over the simulated driver. The device_* tests run on it as well.

amd=$GPUTIME_PREFIX/images/gfx90a
fixtures=$SOURCES/test/command/fixtures

simulate() { "$SOURCES/test/hsa/simulate" "$@"; }

# on_rocr VERSION: the rest of the test runs on that one, or is skipped.
on_rocr() {
  export HSA_SIM_ROCR=$1
  simulate true || exit
}

# build GPU NAME SOURCE [FLAG...] leaves GPU/NAME.
build() {
  mkdir -p "$1"
  expect 0 gputime cc --target "$1" -o "$1/$2" "${@:3}"
}

# 100 ppm for the measurement, and room for NTP's steering of the host's clock.
is_near() { ((($1 > $2 ? $1 - $2 : $2 - $1) * 5000 <= $2)) || fail "$1 is not near $2"; }

# The example's 20 ms sleep, by the device's clock, must fit between that and what the host saw pass.
examples_keep_time() {
  local start_ns=$(($(date +%s%N))) ms
  expect 0 simulate gputime test "$amd/timing_test" --gtest_output=json:r.json
  says '^\[  PASSED  \] 4 tests'
  ms=$(jq '.testsuites[] | select(.name == "Sleep") | .testsuite[0].time | rtrimstr("s") | tonumber * 1000 | floor' r.json)
  ((ms >= 20 && ms * 1000000 <= $(date +%s%N) - start_ns)) || fail "the sleep took $ms ms"
}

# check_rate HZ DRIVER'S_HZ [ROCR'S_HZ]
check_rate() {
  export HSA_SIM_HZ=$1 HSA_SIM_REPORTED_HZ=$2
  examples_keep_time
  expect 0 simulate gputime run "$amd/program" clocks
  says "^reported ${3-$2}$" '^result 0$'
  is_near "$(sed -n 's/^rate //p' ../out)" "$1"
}

test_uses_the_rate_that_rocr_reports() {
  on_rocr 6.3.3
  for hz in 25000000 27000000 100000000; do
    check_rate $hz $hz
    says "^rate $hz$"
    same "$(cat ../err)" ''
  done
}

test_measures_the_rate_if_it_is_zero() {
  on_rocr 6.3.3
  check_rate 27000000 0
  warns 'reports no clock rate'
  same "$(wc -l <../err)" 1
}

test_measures_the_rate_if_rocr_is_too_old_to_report_it() {
  on_rocr 5.2.3
  check_rate 27000000 27000000 0
  warns 'reports no clock rate'
  same "$(wc -l <../err)" 1
}

test_measures_the_rate_if_it_is_wrong() {
  on_rocr 6.3.3
  check_rate 100000000 48000000
  warns 'reports a clock rate of 48000000 Hz; using the measured'
  same "$(wc -l <../err)" 1
}

test_leaves_a_missing_rate_unknown_if_asked() {
  on_rocr 5.2.3
  expect 0 simulate gputime run --calibrate off "$amd/program" clocks
  says '^reported 0$' '^rate 0$' '^clock -1, time -1, errno 95, nanosleep -1,'
}

test_counts_cycles_across_wraps() {
  on_rocr 6.3.3
  local ticks cycles=-1
  # A loaded host may leave the processor's speed unmeasured, and the count unknown.
  for _ in {1..50}; do
    HSA_SIM_GPU=gfx1100 expect 0 simulate gputime run "$amd/../gfx1100/wraps"
    says '^one wrap 46464$' # 17981 + 2^20 - 1020093
    read -r ticks cycles < <(sed -n 's/^20 bits, \(.*\) ticks, \(.*\) cycles/\1 \2/p' ../out)
    ((cycles < 0)) || break
  done
  # At 25 MHz and 1.7 GHz a tick is 68 cycles. A lost wrap would be 2^20.
  ((cycles > 1 << 22 && (cycles - 68 * ticks) ** 2 < 1 << 36)) || fail "$cycles cycles in $ticks ticks"
}

test_serves_llvm_libc_images() {
  on_rocr 6.3.3
  HSA_SIM_HZ=27e6 expect 0 simulate gputime run "$amd/llvm_rate"
  prints 27000000
  printf '#include <gputime/detail/arch.h>\nGPUTIME_GLOBAL int __llvm_rpc_client;\nint main(void) {}\n' >rpc.c
  build gfx90a rpc rpc.c
  refuses "rpc: it needs LLVM libc's RPC server" simulate gputime run gfx90a/rpc
}

# core_tests_pass PROCESSOR[:MODE] [FLAG...]
core_tests_pass() {
  on_rocr 6.3.3
  build "$1" core "$SOURCES"/{examples/timing_test.c,test/libc/{clock,sleep,string}_test.c} "${@:2}"
  HSA_SIM_GPU=${1%:*} expect 0 simulate gputime test --blocks 2 --threads 3 "$1/core"
  says "Simulated GPU \(${1%:*}\)" '^\[  PASSED  \] [2-9][0-9] tests'
}

test_core_tests_pass_on_gfx900() { core_tests_pass gfx900:xnack-; }

test_core_tests_pass_on_gfx942() { core_tests_pass gfx942; }

test_core_tests_pass_on_gfx1030() { core_tests_pass gfx1030; }

test_core_tests_pass_on_gfx1030_in_waves_of_64() { core_tests_pass gfx1030 -mwavefrontsize64; }

test_core_tests_pass_on_gfx1151() { core_tests_pass gfx1151; }

test_core_tests_pass_on_gfx1201() { core_tests_pass gfx1201; }

test_explains_an_image_that_does_not_suit() {
  local cure='; rebuild it with .gputime cc --target gfx90a.' run=(simulate gputime run --calibrate off)
  for gpu in gfx1030 gfx942 gfx90a:xnack+ gfx9-generic; do build $gpu bare "$fixtures/bare.c"; done
  build gfx90a bare "$fixtures/bare.c" -mcode-object-version=6
  for version in 6.3.3 5.2.3; do # The second does not know gfx942.
    on_rocr $version
    for gpu in gfx1030 gfx942; do
      refuses "bare: it was built for $gpu, and this GPU is gfx90a$cure" "${run[@]}" $gpu/bare 1
    done
    refuses "built for gfx90a:xnack\+, and this GPU runs as gfx90a:sramecc.:xnack-$cure" "${run[@]}" gfx90a:xnack+/bare 1
    refuses "gfx9-generic, which does not cover gfx90a or needs a newer ROCm$cure" "${run[@]}" gfx9-generic/bare 1
    refuses 'fewer than 2\^32 threads' "${run[@]}" --blocks 5000000 --threads 1024 "$amd/bare" 1
  done
  refuses "code object version 6, which needs a newer ROCm$cure" "${run[@]}" gfx90a/bare 1
  HSA_SIM_GPU=gfx700 refuses 'no code for gfx700' simulate gputime info --device hsa
}

test_says_how_a_kernel_died() {
  for version in 5.2.3 6.3.3; do # The first hears of a trap as from a driver with no debug support.
    on_rocr $version
    expect 134 simulate gputime run "$amd/program" stop fault
    warns 'bad memory access in the page at 0x0 '
    expect 134 simulate gputime run "$amd/program" stop trap
    warns 'the kernel trapped'
  done
}

test_one_threads_stack_takes_little_memory_on_gfx942() {
  on_rocr 6.3.3
  build gfx942 program "$fixtures/program.c"
  # Sized for the whole GPU it would be 256 MiB here, and 10 GiB on an MI300X.
  HSA_SIM_GPU=gfx942 HSA_SIM_SCRATCH_BYTES=64e6 expect 7 simulate gputime run gfx942/program stop exit
  says handler
}

test_the_bound_covers_the_skew_between_chiplets() {
  on_rocr 6.3.3
  export HSA_SIM_GPU=gfx942
  expect 0 simulate gputime info --device hsa --json
  same "$(jq '.devices[0].skew_ns' ../out)" 0
  # Less than a trip through memory, so no stamp seems to come from the future.
  HSA_SIM_CHIPLET_SKEW_NS=280 expect 0 simulate gputime info --device hsa --json
  same "$(jq '.devices[0] | .skew_ns >= 280 and .error_ns >= .skew_ns' ../out)" true
}

test_prefers_the_rocr_that_the_user_chose() {
  on_rocr 5.2.3
  local old=$GPUTIME_PREFIX/test/hsa/rocr-5.2.3 info=(gputime info --device hsa --calibrate off)
  HSA_SIM_GPU=gfx1100 expect 125 simulate "${info[@]}"
  warns "rocr-5.2.3/libhsa-runtime64.so.1 shows no GPU; .* set ROCM_PATH"
  on_rocr 6.3.3
  mkdir "old rocm" broken broken/lib && ln -s "$old" "old rocm/lib" && : >broken/lib/libhsa-runtime64.so.1
  expect 0 simulate env "ROCM_PATH=$PWD/old rocm" "${info[@]}"
  says 'runtime +/.*/old rocm/lib/libhsa-runtime64.so.1$' 'reported rate +0 '
  expect 0 simulate env ROCM_PATH=/nowhere "${info[@]}"
  says 'runtime +/.*/rocr-6.3.3/'
  expect 0 simulate env ROCM_PATH=broken "LD_PRELOAD=libsimgpu.so:libhsa-runtime64.so.1" "${info[@]}"
  says 'runtime +/.*/rocr-6.3.3/'
  refuses 'broken/lib/libhsa-runtime64.so.1: file too short' simulate env ROCM_PATH=broken "${info[@]}"
}

# shows GPUS VARIABLE=VALUE...: each simulated GPU is known by how many days its counter is ahead.
shows() {
  local uptime_s
  read -r uptime_s _ </proc/uptime
  HSA_SIM_COUNT=3 expect 0 simulate env "${@:2}" gputime info --device hsa --json
  same "$(jq -c "[.devices[] | (.offset_ns / 1e9 + now - $uptime_s) / 86400 - 1 | fabs | round]" ../out)" "$1"
}

test_numbers_gpus_as_hip_does() {
  on_rocr 6.3.3
  shows '[0,1,2]' HIP_VISIBLE_DEVICES=
  shows '[2,0]' HIP_VISIBLE_DEVICES=2,2,0,7,1 CUDA_VISIBLE_DEVICES=1
  shows '[1]' CUDA_VISIBLE_DEVICES=GPU-000000000000abc2
  shows '[2]' ROCR_VISIBLE_DEVICES=1,2 HIP_VISIBLE_DEVICES=1
  HIP_VISIBLE_DEVICES=-1 refuses 'HIP_VISIBLE_DEVICES=-1 names no AMD GPU, of 1' simulate gputime info --device hsa
}

test_says_that_there_is_no_gpu() {
  [[ ! -e /dev/kfd ]] || skip "this machine has an AMD GPU"
  refuses 'ROCr found no GPU; load the amdgpu driver.*hsa_init returned 4104' gputime run "$amd/bare" 1
}

# A call that only tidies up or asks a favour may fail unheard. Any other is named.
test_survives_the_failure_of_each_call() {
  on_rocr 6.3.3
  local call status victim
  for ((victim = 1; ; victim++)); do
    rm -f failed
    status=0
    HSA_SIM_FAIL=$victim HSA_SIM_FAIL_LOG=failed simulate gputime run --calibrate off --no-follow "$amd/program" shape >../out 2>../err || status=$?
    [[ -f failed ]] || break
    call=$(cat failed)
    if ((status == 0)); then
      prints '1 1 1, 1 1 1'
      echo "$call" >>unheard
    else
      same "$call $status $(wc -l <../err)" "$call 125 1"
      warns "^gputime: .*\($call returned 4096\)$"
    fi
  done
  same $status 0
  ((victim > 50)) || fail "only $victim calls were made"
  # Of the agent's attributes, only the rate may be missing. A clock can do without the queue and the
  # signal for its stamps.
  same "$(grep -vE '_(destroy|free|set_priority)$' unheard | xargs)" \
    'hsa_agent_get_info hsa_signal_create hsa_init hsa_queue_create hsa_amd_profiling_set_profiler_enabled'
}
