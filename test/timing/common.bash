# shellcheck shell=bash
# What the tests of benchmarks and traces share.
# shellcheck source=test/command/common.bash
source "$SOURCES/test/command/common.bash"

# in_some_try COMMAND...: for a check that a faulty product always fails, and a sound one only if the
# machine disturbs its measurements. One of many tries must pass whole.
in_some_try() {
  for _ in {1..30}; do ! ("$@") >/dev/null || return 0; done
  "$@"
}

# holds FILE CONDITION...: each is a jq filter, which may use trace.jq.
holds() {
  command -v jq >/dev/null || skip "jq is not installed"
  for condition in "${@:2}"; do
    jq -e -L "$SOURCES/test/timing" "include \"trace\"; $condition" "$1" >/dev/null || fail "not so: $condition"
  done
}
