# shellcheck shell=bash
# What the compiler makes of the device library for each family of AMD GPU.

tool() { "$GPUTIME_LLVM_BIN/$1" "${@:2}"; }

# code KERNEL: its instructions, in ../out.
code() { expect 0 tool llvm-objdump "--disassemble-symbols=$1" --no-leading-addr reads; }

# A division by a variable starts from a reciprocal.
division='_rcp_|v_div'

# check TARGET WAVE STEADY_READ CYCLE_READ CYCLE_BITS [FLAG...]
check() {
  local target=$1 wave=$2 steady=$3 cycles=$4 bits=$5
  tool clang --target=amdgcn -nogpulib --print-supported-cpus 2>&1 | grep -w "$target" >/dev/null || skip "this clang does not know $target"
  expect 0 gputime cc --target "$target" "${@:6}" -o reads "$SOURCES/test/hsa/reads.c"
  # This one keeps every function of the library.
  expect 0 gputime cc --target "$target" "${@:6}" -o library "$SOURCES/examples/timing_test.c" '-Wl,--undefined-glob=*'
  same "$(tool llvm-readelf --notes library | sed -n 's/.*wavefront_size: *//p' | sort -u)" "$wave"
  expect 0 tool llvm-objdump -d library
  says '<strftime>:' '<nanosleep>:'
  if ((wave == 32)); then never_says 'exec_hi|saveexec_b64'; else never_says saveexec_b32; fi

  code read_ticks
  counts "$steady" 1
  code read_twice
  counts "$steady" 2
  code read_cycles
  says "$cycles"
  code read_width
  says "mov_b32.* v[0-9]+, $bits\b"

  # The page's rate starts as 0. A folded read would store that, and have no need of an address.
  code read_rate
  says s_getpc 's_load_(dwordx2|b64)'
  same "$(tool llvm-nm reads | grep -c ' V gputime_device_page')" 1

  code time_now
  says "$steady" s_getpc

  # The time functions, with all that they call, are what is left without these two.
  expect 0 tool llvm-objdump -d reads
  sed -i '/<read_cycles>:/,/^$/d; /<divides>:/,/^$/d' ../out
  says '<time_sleep>:'
  never_says "$division|$cycles"
  code divides
  says "$division"
}

check_before_gfx11() { check "$1" "$2" s_memrealtime s_memtime 64 "${@:3}"; }
check_gfx11() { check "$1" "$2" 's_sendmsg_rtn_b64.*GET_REALTIME' 's_getreg_b32.*SHADER_CYCLES' 20 "${@:3}"; }
check_gfx12() { check "$1" "$2" 's_sendmsg_rtn_b64.*GET_REALTIME' 's_getreg_b32.*SHADER_CYCLES_HI' 60 "${@:3}"; }

test_gfx803() { check_before_gfx11 gfx803 64; }
test_gfx900() { check_before_gfx11 gfx900 64; }
test_gfx90a() { check_before_gfx11 gfx90a 64; }
test_gfx942() { check_before_gfx11 gfx942 64; }
test_gfx950() { check_before_gfx11 gfx950 64; }
test_gfx1030() { check_before_gfx11 gfx1030 32; }
test_gfx1030_wave64() { check_before_gfx11 gfx1030 64 -mwavefrontsize64; }
test_gfx1100() { check_gfx11 gfx1100 32; }
test_gfx1100_wave64() { check_gfx11 gfx1100 64 -mwavefrontsize64; }
test_gfx1151() { check_gfx11 gfx1151 32; }
test_gfx11_generic() { check_gfx11 gfx11-generic 32; }
test_gfx1201() { check_gfx12 gfx1201 32; }
test_gfx1201_wave64() { check_gfx12 gfx1201 64 -mwavefrontsize64; }

# Each such wait is a trip across the bus, and a sync has time for one a sample.
test_the_probe_waits_for_none_of_its_stores() {
  for gpu in gfx90a gfx942 gfx1100 gfx1201; do
    expect 0 tool llvm-objdump --disassemble-symbols=gputime_probe "$GPUTIME_PREFIX/loader/hsa/$gpu.co"
    says '_store_'
    same "$gpu $(grep -A1 _store_ ../out | grep -cE 's_wait.*(vmcnt|vscnt|storecnt)')" "$gpu 0"
  done
}

# The shift overwrites the result of the last comparison, which clang 19 may still need.
test_clang_19_never_shifts_the_frame_pointer() {
  [[ $(tool clang --version) == *'clang version 19'* ]] || skip "this is for clang 19"
  for gpu in gfx900 gfx90a gfx1030; do
    expect 0 gputime cc --target $gpu -o reads "$SOURCES/test/hsa/fixtures/address.c"
    code choose
    says 's_mov_b32 s33, s32'
    never_says 's_lshr_b32 s[0-9]+, s33'
  done
}

test_refuses_what_cannot_work() {
  refuses 'gfx700 has no steady counter' gputime cc --target gfx700 -o reads "$SOURCES/test/hsa/reads.c"
  refuses 'version=4: images need' gputime cc --target gfx90a -mcode-object-version=4 -o reads "$SOURCES/test/hsa/reads.c"
}
