#!/usr/bin/env bash
# The CPU time of `gputime cc` for sm_90, on files of many tests. It needs no GPU.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

# cpu_s RUNS ARGUMENT...: the least user and system time, with that of the compilers.
cpu_s() {
  local TIMEFORMAT='%U %S'
  for _ in $(seq "$1"); do
    { time gputime cc --target sm_90 -o "$scratch/image" "${@:2}" >&3 2>&3; } 3>&2 2>&1 || exit
  done | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

# report GENERATOR COUNT EXTENSION RUNS [FLAG]
report() {
  local source=$scratch/tests.$3 seconds
  "$1" 1 "$2" "$source"
  seconds=$(cpu_s "$4" "$source" "${@:5}")
  awk -v name="$1 $2 .$3${5:+ $5}" -v count="$2" -v s="$seconds" \
    'BEGIN { printf "%s: %.2f s, or %.1f ms a test\n", name, s, s * 1000 / count }'
}

many 1 1 "$scratch/one.c"
if ! gputime cc --target sm_90 -o "$scratch/image" "$scratch/one.c" 2>/dev/null; then
  echo "skipped: it needs clang and the CUDA toolkit" && exit
fi
report many 10 c 11
report many 2400 c 3
report many 24000 c 1
report varied 500 c 1
report varied 500 cpp 1
report many 500 cu 1
report many 500 cu 1 -rdc=true
report varied 100 cu 1
