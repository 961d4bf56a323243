#!/usr/bin/env bash
# Cycles for each clock call on one thread, and calls a second on a full GPU. See clock.c.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

time_calls() {
  gputime test "$1" --gtest_repeat=5 --gtest_brief --gtest_output="json:$scratch/r.json" >"$scratch/out"
  printf '%-28s %7s %10s\n' call cycles 'G calls/s'
  awk -F '[ ":]+' '$1 == "cycles" { cycles[$2] = $3 }
    $2 == "name" { name = $3 }
    $2 == "classname" { suite = $3 }
    $2 == "time" && suite == "Grid" {
      printf "%-28s %7.1f %10.0f\n", name, cycles[name], 2112 * 256 * 1000 / $3 / 1e9
      suite = ""
    }' "$scratch/out" "$scratch/r.json"
}

time_calls "$images/clock"
needs_llvm_libc
time_calls "$images/peer/clock"
