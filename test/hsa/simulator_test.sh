# shellcheck shell=bash
# The simulator itself: it must compute rightly, and catch code that is wrong on purpose, in each family's spelling.

# on PROCESSOR IMAGE [ARGUMENT [OPTION...]]
on() { HSA_SIM_GPU=$1 "$SOURCES/test/hsa/simulate" gputime run --calibrate off "${@:4}" "$GPUTIME_PREFIX/images/$1/$2" "${3-}"; }

"$SOURCES/test/hsa/simulate" true || exit
processors=(gfx90a gfx942 gfx1100 gfx1201)

test_catches_a_result_used_before_its_wait() {
  for gpu in "${processors[@]}"; do
    for name in vector-right scalar-right; do expect 1 on "$gpu" wrong $name; done
    for name in vector-short vector-other-counter scalar-short; do
      expect 134 on "$gpu" wrong $name
      warns "^simulated GPU: a result is used before its wait: ${name::1}_or_b32"
    done
  done
}

test_keeps_a_load_stale_until_an_invalidate_or_a_dispatch() {
  for gpu in "${processors[@]}"; do
    expect 0 on "$gpu" wrong relaxed --blocks 2
    prints $'vector 0, scalar 0\nthen vector 1, scalar 1'
    expect 0 on "$gpu" wrong acquire --blocks 2
    prints $'vector 1, scalar 0\nthen vector 1, scalar 1'
  done
}

test_computes_what_the_host_does() {
  expect 0 gcc -O1 -ffp-contract=off "$SOURCES/test/hsa/fixtures/arithmetic.c"
  for gpu in "${processors[@]}"; do
    expect 0 on "$gpu" arithmetic
    counts ' [0-9a-f]{16}$' 15
    prints "$(./a.out)"
  done
}
