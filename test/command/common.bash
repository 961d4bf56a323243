# shellcheck shell=bash
# What the tests of the command share. With these, no verdict depends on how busy the machine is.

# names VERDICT: the tests that got it, in the order that they ran.
names() { sed -nE "s/^\[ +$1 +\] ([^ ]+) \(.*/\1/p" ../out | xargs; }

# wait_until COMMAND...: gives up only after a time that no working program needs.
wait_until() {
  local end=$((SECONDS + 100))
  until "$@"; do
    ((SECONDS < end)) || fail "it never came true: $*"
    sleep 0.02
  done
}

# worker_of PID: the process that this gputime has started to own the device.
worker_of() { xargs <"/proc/$1/task/$1/children"; }

# with_enough_time COMMAND...: for a run that needs a short time limit, which COMMAND takes from
# $limit_s. Each test that is meant to time out prints "hanging" once it has done all else. If
# anything else times out, the machine may have held it up, so the run is repeated with a longer
# limit. The last run leaves its output where `expect` does, and its exit status in $status.
# shellcheck disable=SC2034 # The callers read $status.
with_enough_time() {
  local limit
  for limit in 1 4 16 64; do
    limit_s=$limit status=0
    "$@" >../out 2>../err || status=$?
    (($(lines_with 'timed out after') > $(lines_with '^hanging$'))) || return 0
  done
}

lines_with() { cat ../out ../err | grep -ca "$1" || true; }

# limited COMMAND ARGUMENT...: one of gputime's commands, for with_enough_time.
limited() { gputime "$1" --timeout "${limit_s}s" "${@:2}"; }
