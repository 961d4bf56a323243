# shellcheck shell=bash
# Random suites under random filters, shards, repeats and shapes. The console, the report and the
# status must each give what the tests' own sources call for. SEED and CASES choose other runs.
# shellcheck source=test/command/common.bash
source "$SOURCES/test/command/common.bash"

verdict_of() {
  case $1 in
  *_passes) echo OK ;;
  *_skips) echo SKIPPED ;;
  *) echo FAILED ;;
  esac
}

# Each prints "NAME VERDICT" lines.
on_console() { sed -nE 's/^\[ +(OK|SKIPPED|FAILED) +\] (S[^ ]+) \(.*/\2 \1/p' ../out; }

in_json() {
  jq -r '.testsuites[].testsuite[] | "\(.classname).\(.name) " +
    if .failures then "FAILED" elif .result == "SKIPPED" then "SKIPPED" elif .result == "COMPLETED" then "OK" else "UNRUN" end' "$1"
}

in_xml() {
  awk -F '"' '/<testcase / { if (name) print name, verdict; name = $8 "." $2; verdict = "OK" }
    /<failure / { verdict = "FAILED" } /<skipped/ { verdict = "SKIPPED" } END { if (name) print name, verdict }' "$1"
}

# Sets `flags`, `repeat` and `shards`, and `chosen` to the names that they select.
choose_case() {
  local wanted=('*' '*' "S$((RANDOM % 3 + 1))*" "*x$((RANDOM % 3)).*" "*$((RANDOM % 10))_*" '*_?????s')
  local yes=${wanted[RANDOM % ${#wanted[@]}]} no="*T$((RANDOM % 10))x*" disabled=$((RANDOM % 2)) name
  repeat=$((RANDOM % 4 ? 1 : 2)) shards=$((RANDOM % 3 + 1)) chosen=()
  flags=("--gtest_filter=$yes-$no" "--gtest_repeat=$repeat" "--gtest_also_run_disabled_tests=$disabled"
    "--gtest_shuffle=$((RANDOM % 2))" "--gtest_random_seed=$((RANDOM + 1))"
    --threads $((RANDOM % 2 ? 1 : 3)) --blocks $((RANDOM % 3 ? 1 : 2)))
  for name in "${names[@]}"; do
    # shellcheck disable=SC2053 # They are patterns.
    [[ $name != $yes || $name == $no || ($name == *DISABLED* && $disabled == 0) ]] || chosen+=("$name")
  done
}

device_every_verdict_is_right_in_random_runs() {
  local names flags repeat shards chosen cases=5 notation name status failed
  [[ $DEVICE == cpu ]] || cases=1
  RANDOM=${SEED:-7}
  mapfile -t names < <(sed -nE 's/^TEST\(([^,]+), ([^,)]+).*/\1.\2/p' "$GPUTIME_PREFIX"/images/random_?.txt)
  same ${#names[@]} 60
  for _ in $(seq "${CASES:-$cases}"); do
    choose_case
    rm -f console reported
    for ((shard = 0; shard < shards; shard++)); do
      notation=xml
      ((RANDOM % 2)) || ! command -v jq >/dev/null || notation=json
      GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard with_enough_time limited test "${flags[@]}" \
        --gtest_output=$notation:report "$IMAGES"/random_?
      on_console >>console
      "in_$notation" report >>reported
      failed=$(on_console | grep -c FAILED || true)
      same "${flags[*]}: status $status" "${flags[*]}: status $((failed > 0))"
      same "$(grep -m 1 -oE 'failures(="|": )[0-9]+' report | grep -oE '[0-9]+')" $((failed / repeat))
    done
    for name in "${chosen[@]}"; do echo "$name $(verdict_of "$name")"; done | sort >expected
    expect 0 diff expected <(sort reported)
    expect 0 diff <(for _ in $(seq "$repeat"); do cat expected; done | sort) <(sort console)
  done
}
