# shellcheck shell=bash
# The device library's own tests, which are written with the harness, on every kind of counter.

suite=("$IMAGES"/{clock,sleep,string,system,timing}_test)

device_suite_passes_on_one_thread() {
  expect 0 gputime test "${suite[@]}"
  says '^\[  PASSED  \] [1-9][0-9] tests'
}

device_suite_passes_on_a_grid() {
  local shape=(--blocks 1056 --threads 256)
  ! on_host_threads || shape=(--blocks 3 --threads 5)
  expect 0 gputime test "${shape[@]}" "${suite[@]}"
  says '^\[  PASSED  \] [1-9][0-9] tests'
}

device_reals_round_to_bfloat16() {
  [[ $DEVICE == cpu ]] || skip "on a GPU this is the compiler's work"
  expect 0 gputime test "$IMAGES/bfloat"
  says '^\[  PASSED  \] 2 tests'
}

device_library_gives_what_glibc_does() {
  printf ' 12 runs\r\nlonger than a line\n\nend' >input
  expect 0 gputime run "$IMAGES/like_glibc" <input
  cat ../out ../err >ours
  "$GPUTIME_PREFIX/glibc/like_glibc" <input >theirs 2>errors
  cat theirs errors | diff - ours >../out || fail "< is glibc's, > is ours"
}

device_suite_is_clean_under_compute_sanitizer() {
  [[ $DEVICE == cuda ]] || skip "compute-sanitizer is for NVIDIA GPUs"
  for tool in memcheck initcheck; do
    expect 0 compute-sanitizer --tool "$tool" --error-exitcode 9 gputime test --blocks 2 --threads 64 "${suite[@]}"
    says 'ERROR SUMMARY: 0 errors' '^\[  PASSED  \] [1-9][0-9] tests'
  done
}

test_suite_passes_on_odd_counters() {
  for sim in hz=1000 hz=27e6,drift_ppm=200 hz=100e6,start=18446744073700000000 hz=1e10 \
    hz=1e9,step=1024,drift_ppm=-200 hz=25e6,reported=none,cycle_bits=20,cycle_hz=2.5e9; do
    expect 0 gputime test --sim "$sim" "${suite[@]}"
    never_says unknown
  done
}

test_standard_headers_suit_every_version_of_c_and_cxx() {
  (cd "$SOURCES/libc/std" && printf '#include <%s>\n' *.h sys/*.h) >all.c
  for version in c89 c99 c11 c23; do
    expect 0 gputime cc --target cpu "-std=$version" -Wall -Wextra -Werror -c -o all.o all.c
  done
  (cd "$SOURCES/libc/std/c++" && printf '#include <%s>\n' *) >>all.c
  for version in c++11 c++23; do
    expect 0 gputime cc --target cpu -xc++ "-std=$version" -Wall -Wextra -Werror -c -o all.o all.c
  done
}
