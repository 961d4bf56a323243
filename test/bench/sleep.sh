#!/usr/bin/env bash
# How far nanosleep overshoots. See sleep.c.
# shellcheck source=test/bench/common.bash
source "$(dirname "$0")/common.bash"

gputime run --calibrate 100ms "$images/sleep"
needs_llvm_libc
gputime run --calibrate 100ms "$images/peer/sleep"
